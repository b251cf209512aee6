# Kinds that are not specific to vSphere. Only the fields that the rules read are listed.
ClusterVersion:
  $ref: Object
  description: The release that a cluster runs, and the one to which it updates.
  properties:
    spec:
      $ref: Opaque
      description: The desired release.
      properties:
        channel: {type: string, description: The update channel. It does not determine the version.}
        desiredUpdate:
          $ref: Opaque
          description: The release to update to.
          x-vzone-change: Yes, to a later patch release or the next minor release.
          properties:
            version: {type: string, example: 4.20.4, description: The version of the release.}
            image: {type: string, description: The release image.}
            force: {type: boolean, description: Skips the verification of the image and the checks before an update.}
    status: {$ref: Reported}

FeatureGate:
  $ref: Object
  description: The preview features of a cluster.
  properties:
    spec:
      $ref: Opaque
      description: The selected features.
      properties:
        featureSet: {type: string, description: "Absent for the default set, or a set such as `TechPreviewNoUpgrade`."}
        customNoUpgrade:
          $ref: Opaque
          description: The gates of `CustomNoUpgrade`.
          properties:
            enabled: {$ref: Strings, description: The gates to turn on.}
            disabled: {$ref: Strings, description: The gates to turn off.}
    status: {$ref: Reported}

MachineAutoscaler:
  $ref: Object
  description: The range within which the cluster autoscaler resizes a MachineSet.
  properties:
    spec:
      type: object
      description: The target and its limits.
      required: [minReplicas, maxReplicas, scaleTargetRef]
      properties:
        minReplicas: {$ref: Int32, minimum: 0, x-vzone-zero-counts: true, description: The lower limit of replicas.}
        maxReplicas: {$ref: Int32, minimum: 1, description: The upper limit of replicas.}
        scaleTargetRef:
          type: object
          description: A MachineSet in the same namespace.
          required: [kind, name]
          properties:
            apiVersion: {type: string, description: The target's group and version.}
            kind: {type: string, minLength: 1, description: The target's kind.}
            name: {type: string, minLength: 1, description: The target's name.}
    status: {$ref: Reported}
