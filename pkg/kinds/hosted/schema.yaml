# vzone checks the labels of these kinds, and validates their other fields only with --crd.
HostedCluster:
  $ref: Object
  x-kubernetes-preserve-unknown-fields: true
  description: A cluster whose control plane runs as pods. vzone checks only its labels.
  properties:
    spec:
      $ref: Opaque
      description: The desired cluster.
      properties:
        labels:
          $ref: StringMap
          maxProperties: 20
          x-vzone-change: "Yes, and every control plane pod is replaced."
          description: >-
            Labels for the pod templates in the control plane's namespace. Their syntax is not validated on admission.
HostedControlPlane: {$ref: HostedCluster, description: A HostedCluster's control plane. vzone checks only its labels.}

Deployment: {$ref: Workload}
StatefulSet: {$ref: Workload}
DaemonSet: {$ref: Workload}
Workload:
  $ref: Opaque
  description: Runs pods. vzone checks only its selector and its pod labels and its node requirements.
  properties:
    spec:
      $ref: Opaque
      description: The desired pods.
      properties:
        replicas: {$ref: Any, x-vzone-zero-counts: true, description: The number of pods.}
        selector:
          $ref: LabelSelector
          x-vzone-change: No.
          description: Selects the pods. It must match the template's labels.
        template:
          $ref: Opaque
          description: The pod template.
          properties:
            metadata:
              $ref: Opaque
              description: Labels and annotations for each pod.
              properties:
                labels: {$ref: Labels, x-vzone-change: "Yes, if they still match the selector. The pods are replaced."}

Node:
  $ref: Object
  x-kubernetes-preserve-unknown-fields: true
  description: A machine of a cluster. vzone checks only its labels.
