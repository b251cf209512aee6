ClusterDeployment:
  $ref: Object
  description: A cluster that Hive installs or adopts, and destroys when this object is deleted.
  properties:
    spec:
      type: object
      description: The desired cluster.
      x-vzone-change: >-
        Only `certificateBundles`, `clusterMetadata`, `clusterPoolRef`, `controlPlaneConfig`, `hibernateAfter`,
        `ingress`, `installAttemptsLimit`, `installed`, `powerState` and `preserveOnDelete`, some with restrictions, and
        `platform.vsphere` in the update that first adds `infrastructure`.
      required: [baseDomain, clusterName, platform]
      properties:
        baseDomain:
          $ref: Immutable
          type: string
          example: example.com
          description: The parent DNS zone of the cluster. It should match the install-config.
        clusterName:
          $ref: Immutable
          type: string
          example: prod
          description: "The first part of the cluster's DNS name, at most 63 characters."
        platform:
          $ref: ClusterPlatform
          x-vzone-change: "No, except for `vsphere` in the update that first adds `vsphere.infrastructure`."
          properties:
            vsphere:
              x-vzone-change: >-
                Only in the update that first adds `infrastructure`, and Hive makes that update itself when it first
                reconciles an object with the deprecated single-vCenter fields.
        pullSecretRef: {$ref: PullSecretRef, x-vzone-change: "No, not even before installation."}
        manageDNS: {$ref: Immutable, type: boolean, description: Must be false or absent on vSphere.}
        installed:
          type: boolean
          x-vzone-change: "Only from false to true, and `clusterMetadata` must be set."
          description: Set by Hive when the installation completes. Set it to true to adopt a cluster.
        preserveOnDelete:
          $ref: Mutable
          type: boolean
          description: Keeps the VMs when this object is deleted. Without it Hive destroys the cluster.
        powerState:
          $ref: Mutable
          type: string
          enum: ['', Running, Hibernating]
          description: The desired power state of the machines. vSphere clusters cannot hibernate.
        hibernateAfter:
          $ref: Duration
          x-vzone-change: Yes.
          description: Running time before hibernation. vSphere clusters cannot hibernate.
        installAttemptsLimit: {$ref: AttemptsLimit, x-vzone-change: "Yes."}
        boundServiceAccountSigningKeySecretRef:
          $ref: OptionalRef
          x-vzone-change: "No, not even before installation."
          description: A Secret with a custom key for signing service account tokens.
        provisioning:
          $ref: Immutable
          type: object
          description: How Hive runs the installer. Required until the cluster is installed.
          properties:
            installConfigSecretRef:
              $ref: OptionalRef
              description: "The Secret with the key install-config.yaml, which must contain the vCenter credentials."
            imageSetRef: {$ref: ImageSetRef}
            releaseImage: {type: string, description: The release to install. It takes precedence over `imageSetRef`.}
            installerImageOverride:
              type: string
              description: An installer image that overrides the one in the release.
            customizationRef: {$ref: CustomizationRef}
            manifestsConfigMapRef:
              $ref: OptionalRef
              description: >-
                A ConfigMap of extra manifests for the installer. Mutually exclusive with `manifestsSecretRef`.
            manifestsSecretRef:
              $ref: OptionalRef
              description: >-
                A Secret of extra manifests for the installer. Mutually exclusive with `manifestsConfigMapRef`.
            sshPrivateKeySecretRef:
              $ref: OptionalRef
              description: The key with which Hive collects logs after a failed installation.
            sshKnownHosts: {$ref: Strings, description: known_hosts lines for the install pod.}
            installerEnv: {$ref: InstallerEnv}
        clusterInstallRef:
          $ref: Immutable
          type: object
          description: Delegates the installation to another controller. Mutually exclusive with `provisioning`.
          required: [group, kind, name, version]
          properties:
            group: {type: string, description: The referenced object's API group.}
            version: {type: string, description: The referenced object's API version.}
            kind: {type: string, description: The referenced object's kind.}
            name: {type: string, description: The referenced object's name.}
        clusterMetadata:
          type: object
          description: The output of the installation. Set it manually to adopt a cluster.
          x-vzone-change: >-
            Until the cluster is installed. After that, only `platform` can be added and `metadataJSONSecretRef` set.
          required: [adminKubeconfigSecretRef, clusterID, infraID]
          properties:
            infraID: {$ref: InfraID, x-vzone-change: Only until the cluster is installed.}
            clusterID: {$ref: ClusterID, x-vzone-change: Only until the cluster is installed.}
            adminKubeconfigSecretRef:
              $ref: LocalRef
              x-vzone-change: Only until the cluster is installed.
              description: The Secret with the kubeconfig that Hive uses for the cluster.
            adminPasswordSecretRef:
              $ref: OptionalRef
              x-vzone-change: Only until the cluster is installed.
              description: The Secret with the kubeadmin credentials.
            metadataJSONSecretRef: {$ref: MetadataJSONRef, x-vzone-change: "Yes."}
            platform:
              type: object
              description: Provider-specific metadata. vSphere has none.
              x-vzone-change: Until the cluster is installed. After that, it can only be added.
              properties: {aws: {$ref: OtherCloud}, azure: {$ref: OtherCloud}, gcp: {$ref: OtherCloud}}
        clusterPoolRef:
          type: object
          description: The ClusterPool that created this cluster.
          x-vzone-change: >-
            It cannot be added or removed. Only `claimName`, which can be set once, and `claimedTimestamp` can change.
          required: [namespace, poolName]
          properties:
            namespace: {$ref: Immutable, type: string, description: The pool's namespace.}
            poolName: {$ref: Immutable, type: string, description: The pool's name.}
            claimName:
              type: string
              x-vzone-change: It can be set once.
              description: The ClusterClaim that is bound to the cluster. It cannot be set on creation.
            claimedTimestamp: {$ref: Timestamp, x-vzone-change: "Yes.", description: The time of the claim.}
            clusterDeploymentCustomization:
              $ref: OptionalRef
              x-vzone-change: "No, not even before installation."
              description: The entry of the pool's inventory that the cluster uses.
        certificateBundles:
          $ref: Mutable
          type: array
          description: Certificates that `ingress` and `controlPlaneConfig` refer to by name.
          items:
            type: object
            required: [certificateSecretRef, name]
            properties:
              name: {type: string, description: The name by which other fields reference the bundle.}
              certificateSecretRef: {$ref: LocalRef, description: The TLS Secret.}
              generate: {type: boolean, description: Requests the certificate from another controller.}
        controlPlaneConfig:
          $ref: Mutable
          type: object
          description: The endpoints and serving certificates of the cluster's API.
          properties:
            apiURLOverride: {type: string, description: A URL that Hive prefers for the API once it is reachable.}
            apiServerIPOverride:
              type: string
              description: An address that Hive connects to instead of the API's DNS name.
            servingCertificates:
              type: object
              description: Certificates for the API.
              properties:
                default: {type: string, description: The bundle for the default API host name.}
                additional:
                  type: array
                  description: Bundles for additional host names.
                  items:
                    type: object
                    required: [domain, name]
                    properties:
                      name: {type: string, description: One of `certificateBundles`.}
                      domain: {type: string, description: The DNS name that it serves.}
        ingress:
          type: array
          maxItems: 16
          description: The cluster's routers. One must be named `default`.
          x-vzone-change: "Yes, but the list cannot be emptied."
          items: {$ref: Router}
    status:
      $ref: Status
      properties:
        apiURL: {$ref: Reported}
        certificateBundles: {$ref: Reported}
        cliImage: {$ref: Reported}
        clusterVersionStatus: {$ref: Reported}
        conditions: {$ref: Conditions}
        installRestarts: {$ref: Reported}
        installStartedTimestamp: {$ref: Reported}
        installVersion: {$ref: Reported}
        installedTimestamp: {$ref: Reported}
        installerImage: {$ref: Reported}
        platformStatus: {$ref: Reported}
        powerState: {$ref: Reported}
        provisionRef: {$ref: Reported}
        webConsoleURL: {$ref: Reported}

MachinePool:
  $ref: Object
  description: Workers of a Hive cluster. Hive creates one MachineSet for each zone.
  properties:
    spec:
      type: object
      description: The desired workers.
      x-vzone-change: "Yes, except for `clusterDeploymentRef` and `name`. Changing `platform` requires an annotation."
      required: [clusterDeploymentRef, name, platform]
      properties:
        clusterDeploymentRef: {$ref: LocalRef, x-vzone-change: "No.", description: The cluster that the machines join.}
        name:
          type: string
          example: worker
          x-vzone-change: No.
          description: The pool name. `metadata.name` must be CLUSTER-POOL.
        replicas:
          $ref: Int64
          x-vzone-change: Yes.
          description: >-
            The total number of machines in all zones; the first zones get the remainder. Mutually exclusive with
            `autoscaling`.
        autoscaling:
          $ref: Mutable
          type: object
          description: Bounds for the autoscaler. Both are distributed across the zones.
          required: [maxReplicas, minReplicas]
          properties:
            minReplicas: {$ref: Int32, description: The minimum number of machines. It may be 0.}
            maxReplicas: {$ref: Int32, description: The maximum number of machines.}
        labels: {$ref: StringMap, x-vzone-change: "Yes.", description: Labels for the nodes.}
        machineLabels: {$ref: StringMap, x-vzone-change: "Yes.", description: Labels for the Machine objects.}
        taints: {$ref: Taints, x-vzone-change: "Yes."}
        platform:
          type: object
          description: The VMs. Set exactly one field.
          x-vzone-change: >-
            Only with the annotation hive.openshift.io/override-machinepool-platform: "true". Running machines are
            unchanged.
          properties:
            vsphere:
              $ref: VSphereMachines
              description: Sizes and placement. All four sizes must be at least 1.
              x-vzone-abandoned:
                topology: >-
                  that override was removed, so set resourcePool or tagIDs here, or list another failure domain under
                  zones
              properties:
                zones:
                  description: >-
                    Names of the cluster's failure domains; all if absent. Append new ones, because the order determines
                    the MachineSet names.
                resourcePool:
                  type: string
                  description: Replaces the resource pool of every zone. Safe only with a single zone.
                tagIDs:
                  $ref: TagIDs
                  maxItems: 10
                  description: "Tags for each VM, by URN. They replace those of the failure domains."
            aws: {$ref: OtherCloud}
            azure: {$ref: OtherCloud}
            gcp: {$ref: OtherCloud}
            ibmcloud: {$ref: OtherCloud}
            nutanix: {$ref: OtherCloud}
            openstack: {$ref: OtherCloud}
    status:
      $ref: Status
      properties:
        conditions: {$ref: Conditions}
        controlledByReplica: {$ref: Reported}
        machineSets: {$ref: Reported}
        ownedLabels: {$ref: Reported}
        ownedMachineLabels: {$ref: Reported}
        ownedTaints: {$ref: Reported}
        replicas: {$ref: Reported}

ClusterPlatform:
  type: object
  description: Where the cluster runs. Set exactly one field.
  properties:
    vsphere:
      $ref: VSphereSecrets
      description: The vCenters and failure domains that MachinePools use.
      x-vzone-abandoned:
        vSphere: >-
          that name comes from a proposal that was never merged, so rename the block to infrastructure, as `kubectl
          vzone upconvert` does
      properties:
        infrastructure:
          $ref: VSpherePlatform
          description: >-
            The install-config's `platform.vsphere`, without passwords. If it is set, the deprecated single-vCenter
            fields are ignored.
        vCenter: {$ref: FlatVCenter, x-vzone-replaced-by: "infrastructure.vcenters[].server"}
        datacenter: {$ref: FlatDatacenter, x-vzone-replaced-by: "infrastructure.failureDomains[].topology.datacenter"}
        defaultDatastore:
          $ref: FlatDatastore
          x-vzone-replaced-by: "infrastructure.failureDomains[].topology.datastore"
        cluster: {$ref: FlatCluster, x-vzone-replaced-by: "infrastructure.failureDomains[].topology.computeCluster"}
        network: {$ref: FlatNetwork, x-vzone-replaced-by: "infrastructure.failureDomains[].topology.networks"}
        folder:
          type: string
          description: "The folder for all VMs. It must be a full path, or Hive's conversion fails."
          x-vzone-replaced-by: "infrastructure.failureDomains[].topology.folder"
    agentBareMetal: {$ref: OtherCloud}
    aws: {$ref: OtherCloud}
    azure: {$ref: OtherCloud}
    baremetal: {$ref: OtherCloud}
    gcp: {$ref: OtherCloud}
    ibmcloud: {$ref: OtherCloud}
    none:
      type: object
      x-vzone-zero-counts: true
      description: For an adopted cluster whose platform Hive does not manage.
    nutanix: {$ref: OtherCloud}
    openstack: {$ref: OtherCloud}

VSphereSecrets:
  type: object
  required: [certificatesSecretRef, credentialsSecretRef]
  properties:
    credentialsSecretRef:
      $ref: LocalRef
      description: >-
        A Secret with `username` and `password`, or with a list under `vCenters` whose entries have `vCenter`,
        `username` and `password`.
    certificatesSecretRef:
      $ref: LocalRef
      description: A Secret with the vCenters' CA certificates. A ClusterPool requires them under the key `.cacert`.

# A field inherits x-vzone-change from its parent, so each field under a partly mutable parent sets it.
Mutable: {x-vzone-change: "Yes."}
Immutable: {x-vzone-change: "No, not even before installation."}
Duration:
  type: string
  pattern: '^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$'
  x-vzone-form: "a duration, such as 90m or 8h"
AttemptsLimit: {$ref: Int32, x-vzone-zero-counts: true, description: The maximum number of installation attempts.}
OptionalRef: {$ref: LocalRef, x-vzone-zero-counts: true}
PullSecretRef:
  $ref: OptionalRef
  description: The Secret with registry credentials. Hive writes them into the install-config.
ImageSetRef: {$ref: NamedRef, description: The ClusterImageSet that specifies the release.}
CustomizationRef:
  $ref: OptionalRef
  description: A ClusterDeploymentCustomization with patches for the installer's files.
MetadataJSONRef:
  $ref: LocalRef
  description: "The Secret with the installer's metadata.json, which deprovisioning reads."
InfraID:
  type: string
  example: prod-x7k2p
  description: "The prefix of every VM name, and the name of the tag by which deprovisioning finds the VMs."
ClusterID: {type: string, description: The cluster's UUID.}

Conditions:
  type: array
  description: Written by the controller.
  items:
    type: object
    properties:
      type: {$ref: Reported}
      status: {$ref: Reported}
      reason: {$ref: Reported}
      message: {$ref: Reported}
      lastProbeTime: {$ref: Reported}
      lastTransitionTime: {$ref: Reported}

Router:
  type: object
  required: [domain, name]
  properties:
    name: {type: string, description: The IngressController's name.}
    domain:
      type: string
      example: apps.prod.example.com
      description: "A subdomain of CLUSTERNAME.BASEDOMAIN, without `*`."
    servingCertificate: {type: string, description: One of `certificateBundles`.}
    namespaceSelector: {$ref: LabelSelector, description: Serves only routes in matching namespaces.}
    routeSelector: {$ref: LabelSelector, description: Serves only matching routes.}
    httpErrorCodePages: {$ref: NamedRef, description: A ConfigMap on the cluster with custom error pages.}
    tuningOptions:
      type: object
      description: HAProxy settings.
      properties:
        maxConnections:
          $ref: Int32
          description: "For each router pod: 2000 to 2000000, 0 for the default, or -1 to compute it automatically."
        threadCount: {$ref: Int32, minimum: 1, maximum: 64, description: Threads in each router pod.}
        headerBufferBytes: {$ref: Int32, minimum: 16384, description: Buffer size for each connection.}
        headerBufferMaxRewriteBytes:
          $ref: Int32
          minimum: 4096
          description: The part of that buffer reserved for added headers.
        configurationManagement:
          type: string
          enum: [Dynamic, ForkAndReload]
          description: How route changes are applied to HAProxy.
        httpKeepAliveTimeout:
          type: string
          minLength: 1
          maxLength: 16
          description: "Timeout for the next request on a connection: 1ms to 15m."
        clientTimeout: {$ref: Timeout, description: Timeout for an inactive client.}
        clientFinTimeout: {$ref: Timeout, description: Timeout for a client to close the connection.}
        serverTimeout: {$ref: Timeout, description: Timeout for an inactive backend.}
        serverFinTimeout: {$ref: Timeout, description: Timeout for a backend to close the connection.}
        tunnelTimeout: {$ref: Timeout, description: Idle timeout of WebSockets and other tunnels.}
        tlsInspectDelay: {$ref: Timeout, description: Timeout for enough TLS data to select a route.}
        connectTimeout: {$ref: Interval, description: Timeout for connecting to a backend.}
        healthCheckInterval: {$ref: Interval, description: Interval between health checks of a backend.}
        reloadInterval: {$ref: Interval, description: Minimum interval between reloads.}
Timeout: {type: string, format: duration, x-vzone-form: "a duration, such as 30s"}
Interval:
  type: string
  pattern: '^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|μs|ms|s|m|h))+)$'
  x-vzone-form: "a duration, such as 30s"

InstallerEnv:
  type: array
  description: Environment variables for the install pod.
  items:
    type: object
    required: [name]
    properties:
      name: {type: string, description: The variable name.}
      value: {type: string, description: The variable value.}
      valueFrom:
        type: object
        description: The source of the value.
        properties:
          secretKeyRef: {$ref: KeyRef, description: From a Secret.}
          configMapKeyRef: {$ref: KeyRef, description: From a ConfigMap.}
          fieldRef:
            type: object
            description: From a field of the pod.
            required: [fieldPath]
            properties:
              fieldPath: {type: string, description: The field.}
              apiVersion: {type: string, description: The API version of `fieldPath`.}
          fileKeyRef:
            type: object
            description: From an environment file in a volume.
            required: [key, path, volumeName]
            properties:
              key: {type: string, description: The variable in the file.}
              path: {type: string, description: The file in the volume.}
              volumeName: {type: string, description: The volume.}
              optional: {type: boolean, default: false, description: Allows the source or its key to be missing.}
          resourceFieldRef:
            type: object
            description: From a container's requests or limits.
            required: [resource]
            properties:
              resource: {type: string, description: The resource name such as limits.cpu.}
              containerName: {type: string, description: The container.}
              divisor: {$ref: Quantity, description: The unit of the value.}
KeyRef:
  $ref: LocalRef
  required: [key]
  properties:
    key: {type: string, description: The key to read.}
    optional: {type: boolean, description: Allows the source or its key to be missing.}

ClusterImageSet:
  $ref: Object
  description: Names a release of OpenShift, which ClusterDeployments and ClusterPools reference.
  properties:
    spec:
      type: object
      description: The release.
      required: [releaseImage]
      properties:
        releaseImage: {type: string, description: The release image. vzone reads the version from its tag.}
    status: {$ref: Status}
