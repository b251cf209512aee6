# The installer's decoder checks little more than keys and types; the rules check the values.
InstallConfig:
  type: object
  description: The configuration from which openshift-install creates a cluster. Keys are case-insensitive.
  x-vzone-change: It is read once, at the install; later edits have no effect.
  required: [apiVersion, metadata, baseDomain, platform]
  properties:
    apiVersion: {type: string, enum: [v1, v1beta3, v1beta4], description: Use `v1`.}
    kind: {type: string, description: Ignored.}
    metadata: {$ref: ObjectMeta, description: "`name` is the cluster name: at most 54 characters, without a dot."}
    baseDomain: {type: string, example: example.com, description: The parent DNS zone of the cluster name.}
    pullSecret:
      type: string
      description: "Registry credentials as a JSON string, in single quotes. Hive supplies it."
    sshKey: {type: string, description: "Public keys for the user core, one on each line."}
    additionalTrustBundle: {type: string, description: PEM certificates that the nodes should trust.}
    additionalTrustBundlePolicy:
      type: string
      enum: [Proxyonly, Always]
      default: Proxyonly
      description: Whether the bundle is also used when there is no proxy.
    platform:
      type: object
      description: The infrastructure platform. Set exactly one field.
      properties:
        vsphere:
          $ref: VSpherePlatform
          x-vzone-no-limits: true
          description: The vCenters, failure domains and addresses.
        aws: {$ref: OtherCloud}
        azure: {$ref: OtherCloud}
        baremetal: {$ref: OtherCloud}
        gcp: {$ref: OtherCloud}
        ibmcloud: {$ref: OtherCloud}
        none: {$ref: OtherCloud}
        external: {$ref: OtherCloud}
        openstack: {$ref: OtherCloud}
        powervc: {$ref: OtherCloud}
        powervs: {$ref: OtherCloud}
        ovirt: {$ref: OtherCloud}
        nutanix: {$ref: OtherCloud}
    networking:
      type: object
      default: {}
      description: The address ranges of machines, services and pods. No two may overlap.
      properties:
        networkType:
          type: string
          default: OVNKubernetes
          description: The network plugin. OpenShiftSDN and Kuryr are no longer supported.
        machineNetwork:
          type: array
          description: The subnets of the VMs.
          default: [{cidr: 10.0.0.0/16}]
          example: "[{cidr: 192.0.2.0/24}]"
          items:
            type: object
            properties: {cidr: {type: string, description: A network address with its prefix length.}}
        serviceNetwork:
          $ref: Strings
          default: [172.30.0.0/16]
          description: "The range of Service addresses, one for each IP family."
        clusterNetwork: {$ref: PodNetworks, default: [{cidr: 10.128.0.0/14, hostPrefix: 23}]}
        clusterNetworkMTU: {type: integer, description: Rejected on vSphere.}
        ovnKubernetesConfig:
          type: object
          description: Settings of the OVNKubernetes plugin.
          properties:
            ipv4:
              type: object
              description: The IPv4 settings of the plugin.
              properties:
                internalJoinSubnet:
                  type: string
                  description: A range that the plugin reserves; 100.64.0.0/16 if absent.
        networkObservability: {$ref: Opaque, description: Installs the Network Observability operator.}
        machineCIDR:
          type: string
          description: The single subnet of the VMs.
          x-vzone-replaced-by: "machineNetwork[].cidr"
        serviceCIDR:
          type: string
          description: The single range of Service addresses.
          x-vzone-replaced-by: serviceNetwork
        clusterNetworks: {$ref: PodNetworks, x-vzone-replaced-by: clusterNetwork}
        type: {type: string, description: The network plugin., x-vzone-replaced-by: networkType}
    controlPlane: {$ref: InstallerPool, default: {name: master}, description: The control plane machines.}
    compute:
      type: array
      default: [{name: worker}]
      items: {$ref: InstallerPool}
      description: "The workers. On vSphere there is one pool, named `worker`."
    arbiter: {$ref: Opaque, description: Rejected on vSphere.}
    proxy:
      type: object
      description: The proxy for traffic that leaves the cluster.
      properties:
        httpProxy: {type: string, description: "A URL that starts with http://."}
        httpsProxy: {type: string, description: The URL for HTTPS traffic.}
        noProxy: {type: string, description: "`*`, or domains, addresses and CIDRs joined by commas, with no spaces."}
    imageDigestSources:
      $ref: Mirrors
      items:
        properties:
          sourcePolicy:
            type: string
            enum: [NeverContactSource, AllowContactingSource]
            description: Whether to fall back to the source when the mirrors fail.
    imageContentSources: {$ref: Mirrors, x-vzone-replaced-by: imageDigestSources}
    publish:
      type: string
      enum: [External]
      default: External
      description: The only value that vSphere supports is `External`.
    operatorPublishingStrategy: {$ref: Opaque, description: Rejected on vSphere.}
    credentialsMode: {type: string, description: Rejected on vSphere.}
    fips: {type: boolean, default: false, description: Restricts the nodes to FIPS cryptography.}
    cpuPartitioningMode:
      type: string
      enum: [None, AllNodes]
      x-vzone-advisory: true
      description: Whether platform pods can be pinned to reserved CPUs.
    capabilities:
      type: object
      description: Which optional components are installed.
      properties:
        baselineCapabilitySet: {type: string, description: "The set to start from, such as `None` or `vCurrent`."}
        additionalEnabledCapabilities:
          $ref: Strings
          description: "Components to add. vSphere requires CloudCredential, CloudControllerManager and Ingress."
    featureSet:
      type: string
      enum: [TechPreviewNoUpgrade, DevPreviewNoUpgrade, CustomNoUpgrade]
      description: Enables preview features. Such a cluster can never be upgraded.
    featureGates: {$ref: Strings, description: "`Name=true` or `Name=false`, only with `CustomNoUpgrade`."}
    bootstrapInPlace:
      type: object
      description: Installs a single node without a bootstrap machine.
      properties:
        installationDisk: {type: string, description: The device to install on.}
    osImageStream:
      type: string
      enum: [rhel-9, rhel-10]
      description: The operating system of the nodes. It is behind a feature gate.
    pki:
      type: object
      description: Key types for the cluster's signing certificates. It is behind a feature gate.
      properties:
        signerCertificates:
          type: object
          description: The certificate authorities that the installer generates.
          properties: {key: {$ref: SignerKey}}

SignerKey:
  type: object
  description: The type of their keys. Set the block of the algorithm, and not the other.
  properties:
    algorithm: {type: string, enum: [RSA, ECDSA], description: The key algorithm.}
    rsa:
      type: object
      description: The parameters of RSA.
      properties: {keySize: {$ref: Int32, description: "Bits: 2048 to 8192, in steps of 1024."}}
    ecdsa:
      type: object
      description: The parameters of ECDSA.
      properties: {curve: {type: string, enum: [P256, P384, P521], description: The NIST curve.}}

DiskSetup:
  type: object
  properties:
    type:
      type: string
      enum: [etcd, swap, user-defined]
      x-vzone-advisory: true
      description: The use of the disk. It selects one of the other fields.
    etcd: {$ref: DiskUse, description: A disk for etcd. Only the control plane may have one.}
    swap: {$ref: DiskUse, description: A disk for swap space.}
    userDefined:
      $ref: DiskUse
      description: A disk that is mounted at a path. Its ID has at most 12 characters.
      properties: {mountPath: {type: string, description: The mount point on the node.}}
DiskUse:
  type: object
  properties: {platformDiskID: {type: string, description: The name of one of the pool's data disks.}}

PodNetworks:
  type: array
  description: The ranges of pod addresses.
  items:
    type: object
    properties:
      cidr: {type: string, description: A network address with its prefix length.}
      hostPrefix: {$ref: Int32, example: "23", description: The prefix length of each node's subnet.}
      hostSubnetLength:
        $ref: Int32
        description: The number of host bits in each node's subnet.
        x-vzone-replaced-by: hostPrefix

Mirrors:
  type: array
  description: Registries to pull release images from instead of their source.
  items:
    type: object
    properties:
      source: {type: string, description: The repository that image references specify.}
      mirrors: {$ref: Strings, description: Repositories that contain the same images.}

InstallerPool:
  type: object
  properties:
    name:
      type: string
      description: "`worker` for the compute pool. The control plane's is overwritten with `master`."
    replicas: {$ref: Int64, default: 3, description: The number of machines.}
    hyperthreading:
      type: string
      enum: [Enabled, Disabled]
      default: Enabled
      description: Whether the nodes use simultaneous multithreading.
    architecture:
      type: string
      enum: [amd64, arm64, ppc64le, s390x]
      description: "The CPU architecture, which must be equal in all pools; that of the installer if absent."
    fencing: {$ref: Opaque, description: Rejected on vSphere.}
    diskSetup: {type: array, items: {$ref: DiskSetup}, description: The purpose of each data disk.}
    management: {type: string, description: The API that manages the machines. `ClusterAPI` is rejected on vSphere.}
    platform:
      type: object
      description: The VMs' sizes and zones.
      properties:
        vsphere: {$ref: VSphereMachines, x-vzone-no-limits: true, description: The VMs' sizes and zones.}
        aws: {$ref: OtherCloud}
        azure: {$ref: OtherCloud}
        baremetal: {$ref: OtherCloud}
        gcp: {$ref: OtherCloud}
        ibmcloud: {$ref: OtherCloud}
        nutanix: {$ref: OtherCloud}
        openstack: {$ref: OtherCloud}
        ovirt: {$ref: OtherCloud}
        powervc: {$ref: OtherCloud}
        powervs: {$ref: OtherCloud}
