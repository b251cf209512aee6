# The vSphere block that the installer defines and Hive's CRDs reuse. The limits are those of the CRDs.
VSpherePlatform:
  type: object
  properties:
    vcenters:
      type: array
      minItems: 1
      maxItems: 3
      description: The vCenters that the failure domains use.
      items:
        type: object
        required: [server, user, password, datacenters]
        properties:
          server:
            type: string
            maxLength: 255
            example: vc1.example.com
            description: "A lower-case host name or an address, with no scheme or port."
          port: {$ref: Int32, default: 443, minimum: 1, maximum: 32767, description: The port of the vCenter API.}
          user:
            type: string
            description: "The user name. An install-config requires it; in a Hive object, set it to \"\"."
          password:
            type: string
            description: >-
              The password. An install-config requires it. A Hive object must have the key, with "" as its value.
          datacenters:
            $ref: Strings
            minItems: 1
            example: "[dc1]"
            description: Every datacenter that a failure domain uses on this vCenter.
    failureDomains:
      type: array
      description: The locations in which machines can be placed. They are referenced by name.
      items: {$ref: FailureDomain}
    apiVIPs:
      $ref: Strings
      maxItems: 2
      format: ip
      example: "[192.0.2.10]"
      description: >-
        The API's virtual address, one for each IP family. Set both `apiVIPs` and `ingressVIPs`, or neither.
    ingressVIPs:
      $ref: Strings
      maxItems: 2
      format: ip
      example: "[192.0.2.11]"
      description: "The default router's virtual address, one for each IP family."
    loadBalancer:
      type: object
      description: The load balancer that serves the VIPs.
      properties:
        type:
          type: string
          default: OpenShiftManagedDefault
          enum: [OpenShiftManagedDefault, UserManaged]
          description: With `UserManaged` you run the load balancer, and the two VIPs may be equal.
    dnsRecordsType:
      type: string
      enum: [Internal, External]
      x-vzone-advisory: true
      description: >-
        The provider of the api and apps DNS records. `External` requires a user-managed load balancer and a preview
        feature set.
    diskType:
      type: string
      enum: ["", thin, thick, eagerZeroedThick]
      description: "The provisioning type of OS disks. If absent, the storage policy determines it."
    clusterOSImage:
      type: string
      description: The URL of the RHCOS image to upload. Mutually exclusive with a failure domain's template.
    defaultMachinePlatform:
      $ref: VSphereMachines
      x-vzone-zero-counts: true
      x-vzone-advisory: true
      description: Default sizes for installer pools. Hive's MachinePools never read it.
    nodeNetworking:
      x-vzone-zero-counts: true
      type: object
      description: Which of a VM's addresses Kubernetes reports for its node.
      properties:
        internal: {$ref: NodeAddresses, description: Selects the InternalIP.}
        external: {$ref: NodeAddresses, description: Selects the ExternalIP.}
    hosts:
      type: array
      description: Static addresses. The installer requires one host for the bootstrap machine and one for each replica.
      items:
        type: object
        required: [role, networkDevice]
        properties:
          role:
            type: string
            enum: ["", bootstrap, control-plane, compute]
            description: The role of the machine that gets the address.
          failureDomain: {type: string, description: The name of the failure domain in which the machine is placed.}
          networkDevice:
            type: object
            description: The machine's addresses.
            required: [ipAddrs]
            properties:
              ipAddrs:
                $ref: Strings
                format: ipv6
                example: "[192.0.2.21/24]"
                description: Addresses with their prefix length.
              gateway:
                type: string
                format: ipv6
                x-vzone-form: >-
                  an IPv6 address, because Hive's CRD accepts no other format; set an IPv4 gateway in the install-config
                description: The default gateway, without a prefix length. A Hive object accepts only IPv6 here.
              nameservers: {$ref: Strings, format: ipv6, description: "Up to three addresses, without a prefix length."}
    vCenter: {$ref: FlatVCenter, x-vzone-replaced-by: "vcenters[].server"}
    username: {type: string, description: The user name for the single vCenter., x-vzone-replaced-by: "vcenters[].user"}
    password:
      type: string
      description: The password for the single vCenter. A Hive object must not contain it.
      x-vzone-replaced-by: "vcenters[].password"
    datacenter: {$ref: FlatDatacenter, x-vzone-replaced-by: "failureDomains[].topology.datacenter"}
    defaultDatastore: {$ref: FlatDatastore, x-vzone-replaced-by: "failureDomains[].topology.datastore"}
    cluster: {$ref: FlatCluster, x-vzone-replaced-by: "failureDomains[].topology.computeCluster"}
    folder:
      $ref: VMPath
      description: The folder for all VMs.
      x-vzone-replaced-by: "failureDomains[].topology.folder"
    network: {$ref: FlatNetwork, x-vzone-replaced-by: "failureDomains[].topology.networks"}
    resourcePool:
      type: string
      description: The full path of the pool for all VMs.
      x-vzone-replaced-by: "failureDomains[].topology.resourcePool"
    apiVIP: {type: string, description: The API's single virtual address., x-vzone-replaced-by: apiVIPs}
    ingressVIP: {type: string, description: The router's single virtual address., x-vzone-replaced-by: ingressVIPs}

FlatVCenter: {type: string, description: The single vCenter.}
FlatDatacenter: {type: string, description: The single datacenter.}
FlatDatastore: {type: string, description: "The single datastore, by name or path."}
FlatCluster: {type: string, description: "The single compute cluster, by name or path."}
FlatNetwork: {type: string, description: The single port group.}

VMPath: {type: string, pattern: "^/.*?/vm/.*?", x-vzone-form: "a full path, /DATACENTER/vm/NAME"}
PoolPath:
  type: string
  pattern: "^/.*?/host/.*?/Resources.*"
  x-vzone-form: "a full path, /DATACENTER/host/CLUSTER/Resources/NAME"

FailureDomain:
  type: object
  required: [name, region, zone, server, topology]
  properties:
    name:
      type: string
      minLength: 1
      maxLength: 256
      example: fd-east-1
      description: The name that pools list under `zones`. Use a lower-case DNS name.
    region:
      type: string
      example: east
      description: A tag in the category openshift-region. Nodes get it as their region label.
    zone:
      type: string
      example: east-1
      description: A tag in the category openshift-zone. Nodes get it as their zone label.
    server:
      type: string
      minLength: 1
      maxLength: 255
      example: vc1.example.com
      description: "The server of an entry in `vcenters`, spelled identically."
    regionType:
      type: string
      enum: [Datacenter, ComputeCluster]
      x-vzone-advisory: true
      description: >-
        The object type that the region tag is attached to; the datacenter if absent. Set it together with `zoneType`.
    zoneType:
      type: string
      enum: [ComputeCluster, HostGroup]
      x-vzone-advisory: true
      description: The object type that the zone tag is attached to; the compute cluster if absent.
    topology:
      type: object
      description: The vSphere objects that the domain's machines use.
      required: [datacenter, computeCluster, datastore, networks]
      properties:
        datacenter:
          type: string
          minLength: 1
          maxLength: 80
          example: dc1
          description: One of the vCenter's `datacenters`. It may be nested in vSphere folders.
        computeCluster:
          type: string
          minLength: 1
          maxLength: 2048
          example: /dc1/host/cluster-a
          description: The path of the cluster that runs the VMs.
        datastore:
          type: string
          minLength: 1
          maxLength: 2048
          example: /dc1/datastore/ds-a
          description: The path of the datastore for the VMs' disks.
        networks:
          $ref: Strings
          minItems: 1
          maxItems: 10
          example: "[vlan-120]"
          description: Port groups by name. Each VM gets one adapter for each.
        folder:
          $ref: VMPath
          minLength: 1
          maxLength: 2048
          example: /dc1/vm/prod
          description: "The path of the VMs' folder. If absent, the folder is named after the infrastructure ID."
        resourcePool:
          $ref: PoolPath
          minLength: 1
          maxLength: 2048
          example: /dc1/host/cluster-a/Resources/prod
          description: The path of a pool in the compute cluster; its root pool if absent.
        template:
          $ref: VMPath
          minLength: 1
          maxLength: 2048
          example: /dc1/vm/images/rhcos
          description: >-
            The path of the template to clone. Without it the name is INFRAID-rhcos-NAME, which the installer uploads.
        hostGroup:
          type: string
          maxLength: 80
          description: "The DRS host group that is the zone, when `zoneType` is `HostGroup`."
        tagIDs:
          $ref: TagIDs
          description: "Up to ten tags for each VM, by URN. The tags of a MachinePool replace them."

TagIDs: {$ref: Strings, example: "[urn:vmomi:InventoryServiceTag:5e6f7a8b-9c0d-4e1f-a2b3-c4d5e6f7a8b9:GLOBAL]"}

NodeAddresses:
  type: object
  properties:
    network: {type: string, description: Selects the address on this port group.}
    networkSubnetCidr:
      $ref: Strings
      x-kubernetes-list-type: set
      description: Selects the first address within these subnets.
    excludeNetworkSubnetCidr: {$ref: Strings, description: Excludes addresses within these subnets.}

VSphereMachines:
  type: object
  properties:
    cpus: {$ref: Int32, example: "8", description: "Virtual CPUs of each VM, a multiple of `coresPerSocket`."}
    coresPerSocket:
      $ref: Int32
      example: "4"
      description: Cores in each socket. The installer defaults it to 4; Hive requires it.
    memoryMB: {$ref: Int64, example: "16384", description: "Memory of each VM in MiB, without a unit suffix."}
    osDisk:
      type: object
      description: The system disk.
      properties:
        diskSizeGB: {$ref: Int32, example: "120", description: The disk size in GiB.}
    zones:
      $ref: Strings
      example: "[fd-east-1, fd-east-2]"
      description: "Names of failure domains, not zone tags; all of them if absent."
    dataDisks:
      type: array
      maxItems: 29
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      description: Additional disks for each VM.
      items: {$ref: DataDisk}

DataDisk:
  type: object
  required: [name, sizeGiB]
  properties:
    name:
      type: string
      maxLength: 80
      pattern: "^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$"
      x-vzone-form: letters, digits, - and _, with a letter or digit at both ends
      description: The unique name of the disk.
    sizeGiB: {$ref: Int32, minimum: 1, maximum: 16384, description: The disk size in GiB.}
    provisioningMode:
      type: string
      enum: [Thin, Thick, EagerlyZeroed]
      description: "The provisioning type of the disk. If absent, the storage policy determines it."
