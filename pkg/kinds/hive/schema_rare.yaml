# Kinds that few repositories use. They are separate so that other repositories do not pay for parsing them.
ClusterPool:
  $ref: Object
  description: Maintains a number of installed clusters that are ready to be claimed.
  required: [spec]
  properties:
    spec:
      type: object
      description: The desired clusters.
      x-vzone-change: "Yes, except for `platform.vsphere.infrastructure.loadBalancer.type` once it is set."
      required: [baseDomain, imageSetRef, platform, size]
      properties:
        baseDomain:
          type: string
          x-vzone-change: "Yes. The unclaimed clusters are replaced, one at a time."
          description: The parent DNS zone of the clusters.
        platform:
          $ref: ClusterPlatform
          x-vzone-change: >-
            Yes, except for the load balancer type. Any edit replaces the unclaimed clusters, one at a time.
          properties:
            vsphere:
              properties:
                infrastructure:
                  properties:
                    loadBalancer:
                      properties:
                        type: {x-vzone-change: Not once it is set.}
        size: {$ref: Int32, x-vzone-change: "Yes.", minimum: 0, description: The desired number of unclaimed clusters.}
        runningCount:
          $ref: Int32
          x-vzone-change: Yes.
          minimum: 0
          description: The number of unclaimed clusters that are running. On vSphere it must equal `size`.
        maxSize:
          $ref: Int32
          x-vzone-change: Yes.
          description: "The maximum number of clusters, including claimed ones."
        maxConcurrent:
          $ref: Int32
          x-vzone-change: Yes.
          description: The maximum number of concurrent installations and deprovisions.
        imageSetRef: {$ref: ImageSetRef, x-vzone-change: "Yes. The unclaimed clusters are replaced, one at a time."}
        pullSecretRef: {$ref: PullSecretRef, x-vzone-change: "Yes."}
        installConfigSecretTemplateRef:
          $ref: LocalRef
          x-vzone-change: "Yes. The unclaimed clusters are replaced, one at a time."
          description: >-
            A Secret with the install-config for every cluster. vSphere requires it for the vCenter credentials.
        installAttemptsLimit: {$ref: AttemptsLimit, x-vzone-change: "Yes."}
        installerEnv: {$ref: InstallerEnv, x-vzone-change: "Yes."}
        customizationRef: {$ref: CustomizationRef, x-vzone-change: "Yes."}
        inventory:
          $ref: Mutable
          type: array
          description: "Customizations, such as separate VIPs. Each cluster uses one."
          items:
            type: object
            required: [name]
            properties:
              name: {type: string, description: A ClusterDeploymentCustomization in this namespace.}
              kind:
                type: string
                default: ClusterDeploymentCustomization
                enum: ['', ClusterDeploymentCustomization]
                description: The only supported kind.
        labels: {$ref: StringMap, x-vzone-change: "Yes.", description: Labels for each new ClusterDeployment.}
        annotations: {$ref: StringMap, x-vzone-change: "Yes.", description: Annotations for each new ClusterDeployment.}
        skipMachinePools: {$ref: Mutable, type: boolean, description: Creates no MachinePools for the clusters.}
        hibernateAfter:
          $ref: Duration
          x-vzone-change: Yes.
          description: Running time before hibernation. vSphere clusters cannot hibernate.
        hibernationConfig:
          $ref: Mutable
          type: object
          description: Settings for resuming hibernated clusters.
          properties:
            resumeTimeout: {$ref: Duration, description: The timeout for resuming after which the cluster is replaced.}
        claimLifetime:
          $ref: Mutable
          type: object
          description: The lifetime of a claim.
          properties:
            default: {$ref: Duration, description: The lifetime of claims that specify none.}
            maximum: {$ref: Duration, description: The maximum lifetime that a claim may request.}
    status:
      $ref: Status
      properties:
        conditions:
          $ref: Conditions
        ready:
          $ref: Reported
        size:
          $ref: Reported
        standby:
          $ref: Reported

ClusterDeprovision:
  $ref: Object
  description: Destroys every object to which a cluster's tag is attached.
  properties:
    spec:
      type: object
      description: The cluster to destroy.
      x-vzone-change: "Yes, but deprovisioning starts as soon as the object exists."
      required: [infraID]
      properties:
        infraID: {$ref: InfraID}
        clusterID: {$ref: ClusterID}
        clusterName: {type: string, description: The first part of the cluster's DNS name.}
        baseDomain: {type: string, description: The parent DNS zone of the cluster.}
        metadataJSONSecretRef: {$ref: MetadataJSONRef}
        platform:
          type: object
          description: Where the cluster runs.
          properties:
            vsphere:
              $ref: VSphereSecrets
              description: The vCenters that contain the cluster's objects.
              properties:
                vCenters:
                  $ref: Strings
                  example: "[vc1.example.com]"
                  description: Host names. The key is spelled with an uppercase C.
                vCenter:
                  type: string
                  x-vzone-replaced-by: vCenters
                  description: A single vCenter. It is used only if `vCenters` is empty.
            aws: {$ref: OtherCloud}
            azure: {$ref: OtherCloud}
            gcp: {$ref: OtherCloud}
            ibmcloud: {$ref: OtherCloud}
            nutanix: {$ref: OtherCloud}
            openstack: {$ref: OtherCloud}
    status:
      $ref: Status
      properties: {completed: {$ref: Reported}, conditions: {$ref: Conditions}}
