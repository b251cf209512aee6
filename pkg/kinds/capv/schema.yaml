# Each kind is defined in v1beta2; KIND.v1beta1 lists the differences of the deprecated version.
VSphereCluster:
  $ref: Object
  description: A Cluster API cluster's vCenter and zones.
  required: [spec]
  properties:
    spec: {$ref: ClusterSpec}
    status:
      $ref: Status
      properties:
        conditions: {$ref: Reported}
        deprecated: {$ref: Reported}
        failureDomains: {$ref: Reported}
        initialization: {$ref: Reported}
        vCenterVersion: {$ref: Reported}
VSphereCluster.v1beta1:
  $ref: VSphereCluster
  required: []
  properties:
    spec:
      x-vzone-no-limits: true
      required: []
      properties: {identityRef: {properties: {name: {minLength: 1}}}}
    status: {properties: {deprecated: null, initialization: null, ready: {$ref: Reported}, v1beta2: {$ref: Reported}}}

ClusterSpec:
  type: object
  description: The desired cluster.
  x-vzone-change: "Yes, and no machine is replaced."
  required: [server]
  properties:
    server: {$ref: Server}
    thumbprint: {$ref: Thumbprint}
    identityRef:
      type: object
      description: The source of the vCenter credentials.
      required: [kind, name]
      properties:
        kind:
          type: string
          enum: [VSphereClusterIdentity, Secret]
          description: A shared identity or a Secret in this namespace.
        name: {$ref: Name, description: The name of the identity or Secret.}
    controlPlaneEndpoint:
      type: object
      minProperties: 1
      description: The endpoint of the cluster's API server.
      properties:
        host: {type: string, minLength: 1, maxLength: 512, description: A name or an address.}
        port: {$ref: Int32, minimum: 1, maximum: 65535, description: Usually 6443.}
    failureDomainSelector:
      $ref: LabelSelector
      x-vzone-zero-counts: true
      description: "Selects VSphereDeploymentZones by their labels. `{}` selects all; if absent, no zone is used."
    disableClusterModule: {$ref: Boolean, description: Disables host anti-affinity between machines of the same group.}
    clusterModules:
      type: array
      maxItems: 512
      description: The anti-affinity groups. The controller writes them.
      items:
        type: object
        required: [controlPlane, moduleUUID, targetObjectName]
        properties:
          controlPlane: {$ref: Boolean, description: Whether the group is the control plane's.}
          moduleUUID: {$ref: Path, description: The group in vCenter.}
          targetObjectName: {$ref: Name, description: The object whose machines the group contains.}

VSphereDeploymentZone:
  $ref: Object
  description: Makes a failure domain usable by the clusters on one vCenter. Machines reference the zone.
  required: [spec]
  properties:
    spec:
      type: object
      description: The zone.
      x-vzone-change: "Yes, and no machine is replaced."
      required: [failureDomain]
      properties:
        server:
          $ref: Server
          description: "The vCenter, spelled exactly as in the clusters. A cluster skips a zone whose server differs."
        failureDomain: {$ref: Name, description: The name of a VSphereFailureDomain.}
        controlPlane:
          $ref: Boolean
          description: Whether control plane machines may be placed in the zone; true if absent.
        placementConstraint:
          type: object
          minProperties: 1
          description: Overrides for machines in the zone.
          properties:
            folder: {$ref: Path, description: The vSphere folder of the machines.}
            resourcePool: {$ref: Path, description: The resource pool of the machines.}
    status:
      $ref: Status
      properties: {conditions: {$ref: Reported}, deprecated: {$ref: Reported}, ready: {$ref: Reported}}
VSphereDeploymentZone.v1beta1:
  $ref: VSphereDeploymentZone
  required: []
  properties:
    spec: {x-vzone-no-limits: true, required: [placementConstraint]}
    status: {properties: {deprecated: null, v1beta2: {$ref: Reported}}}

VSphereFailureDomain:
  $ref: Object
  description: A tagged region and zone, with the vSphere objects in it.
  required: [spec]
  properties:
    spec:
      type: object
      description: The failure domain.
      x-vzone-change: "No."
      required: [region, topology, zone]
      properties:
        region: {$ref: TopologyTag, description: The region's tag. It cannot be on a host group.}
        zone: {$ref: TopologyTag, description: The zone's tag.}
        topology:
          type: object
          description: The vSphere objects, by name or path. They override those in a machine's spec.
          required: [datacenter]
          properties:
            datacenter: {$ref: Path, description: The datacenter.}
            computeCluster: {$ref: Path, description: Required for a compute cluster or host group zone.}
            datastore: {$ref: Path, description: The datastore for the disks.}
            hosts:
              type: object
              description: Required for a host group zone.
              required: [hostGroupName, vmGroupName]
              properties:
                hostGroupName: {$ref: Path, description: The DRS host group.}
                vmGroupName: {$ref: Path, description: The DRS VM group that is bound to the host group.}
            networks:
              type: array
              maxItems: 128
              items: {$ref: Path}
              description: "Port groups, in adapter order. Mutually exclusive with `networkConfigurations`."
            networkConfigurations:
              type: array
              maxItems: 128
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [networkName]
              description: Port groups with their address settings.
              items: {$ref: Adapter}
VSphereFailureDomain.v1beta1:
  $ref: VSphereFailureDomain
  required: []
  properties:
    spec:
      x-vzone-no-limits: true
      properties:
        region: {properties: {autoConfigure: {$ref: AutoConfigure}}}
        zone: {properties: {autoConfigure: {$ref: AutoConfigure}}}
        topology:
          properties:
            networkConfigurations:
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [networkName]
              items: {properties: &v1beta1-adapter {
                addressesFromPools: {items: {required: [kind, name]}},
                dhcp4Overrides: {properties: {routeMetric: {format: ""}}},
                dhcp6Overrides: {properties: {routeMetric: {format: ""}}}}}

AutoConfigure:
  type: boolean
  description: "Ignored. In earlier releases, the controller created the tag if this was true."
  x-vzone-replaced-by: an existing tag
TopologyTag:
  type: object
  required: [name, tagCategory, type]
  properties:
    name: {$ref: String1024, description: The tag. It must exist and be attached.}
    tagCategory: {$ref: String1024, description: The tag's category.}
    type:
      type: string
      enum: [Datacenter, ComputeCluster, HostGroup]
      description: "The object type that the tag is attached to; for a host group, every host in it."

VSphereMachine:
  $ref: Object
  description: One VM.
  required: [spec]
  properties:
    spec:
      $ref: MachineSpec
      x-vzone-change: &machine-mutability >-
        No, except for `providerID`, `powerOffMode`, its timeout and `network.devices`.
      properties:
        providerID: {x-vzone-change: "Yes."}
        powerOffMode: {x-vzone-change: "Yes."}
        guestSoftPowerOffTimeoutSeconds: {x-vzone-change: "Yes."}
        network: {properties: {devices: {x-vzone-change: "Yes."}}}
    status:
      $ref: Status
      properties:
        addresses: {$ref: Reported}
        conditions: {$ref: Reported}
        deprecated: {$ref: Reported}
        initialization: {$ref: Reported}
        network: {$ref: Reported}
VSphereMachine.v1beta1:
  $ref: VSphereMachine
  required: []
  properties:
    spec:
      $ref: MachineSpecV1beta1
      x-vzone-change: *machine-mutability
      properties:
        providerID: {x-vzone-change: "Yes."}
        powerOffMode: {x-vzone-change: "Yes."}
        guestSoftPowerOffTimeout: {x-vzone-change: "Yes."}
        failureDomain: {x-vzone-change: &removed-in-conversion "Yes, because the conversion to v1beta2 removes it."}
        network:
          properties:
            devices: {x-vzone-change: "Yes."}
            preferredAPIServerCidr: {x-vzone-change: *removed-in-conversion}
    status:
      properties:
        deprecated: null
        initialization: null
        failureMessage: {$ref: Reported}
        failureReason: {$ref: Reported}
        ready: {$ref: Reported}
        v1beta2: {$ref: Reported}

VSphereMachineTemplate:
  $ref: Object
  description: The VM template of a MachineDeployment or control plane.
  properties:
    spec:
      type: object
      description: Contains the template.
      required: [template]
      properties:
        template:
          type: object
          minProperties: 1
          description: The template for each VSphereMachine.
          properties:
            metadata:
              type: object
              minProperties: 1
              description: Labels and annotations for each VSphereMachine.
              x-vzone-change: "Yes."
              properties:
                labels: {$ref: StringMap, description: Labels to set.}
                annotations: {$ref: StringMap, description: Annotations to set.}
            spec:
              $ref: MachineSpec
              x-vzone-change: &template-mutability >-
                No. Add a new template; referencing it from a MachineDeployment replaces the machines.
VSphereMachineTemplate.v1beta1:
  $ref: VSphereMachineTemplate
  properties:
    spec:
      properties:
        template:
          x-vzone-no-limits: true
          required: [spec]
          properties: {spec: {$ref: MachineSpecV1beta1, x-vzone-change: *template-mutability}}

MachineSpec:
  type: object
  description: The VM.
  required: [network, template]
  x-vzone-abandoned:
    namingStrategy: in v1beta2 use naming; `kubectl vzone upconvert` converts a v1beta1 object
    guestSoftPowerOffTimeout: in v1beta2 use guestSoftPowerOffTimeoutSeconds, as a number
  properties:
    template: {$ref: Path, description: "The template to clone: a name, an inventory path or a UUID."}
    cloneMode:
      type: string
      enum: [fullClone, linkedClone]
      description: "A linked clone if absent and the template has a snapshot; `diskGiB` is then ignored."
    snapshot: {$ref: String1024, description: The snapshot for a linked clone.}
    server: {$ref: Server}
    thumbprint: {$ref: Thumbprint}
    datacenter: {$ref: Path, description: A name or a path; `*` selects the vCenter's only datacenter.}
    folder: {$ref: Path, description: The VM's folder.}
    datastore: {$ref: Path, description: The datastore for the disks.}
    storagePolicyName: {$ref: String1024, description: The disks' storage policy.}
    resourcePool: {$ref: Path, description: The pool that runs the VM.}
    numCPUs: {$ref: Int32, minimum: 2, description: Virtual CPUs; 2 if absent.}
    numCoresPerSocket: {$ref: Int32, minimum: 0, description: Cores in each socket.}
    memoryMiB: {$ref: Int64, minimum: 1, description: Memory; 2048 if absent.}
    diskGiB:
      $ref: Int32
      minimum: 1
      description: "The system disk, no smaller than the template's; that size if absent."
    additionalDisksGiB:
      type: array
      maxItems: 128
      items: {$ref: Int32}
      description: New sizes for the template's other disks.
    dataDisks:
      type: array
      maxItems: 29
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      description: Disks that the template does not have.
      items:
        $ref: DataDisk
        properties:
          name: {$ref: String1024, description: The unique name of the disk.}
          sizeGiB: {maximum: null}
    resources:
      type: object
      minProperties: 1
      description: The VM's resource allocation.
      properties:
        requests: {$ref: ResourceQuantities, description: The resources reserved for the VM.}
        limits: {$ref: ResourceQuantities, description: The maximum resources that the VM may use.}
        shares:
          type: object
          minProperties: 1
          description: The VM's relative priority under resource contention.
          properties:
            cpu: {$ref: Int32, minimum: 1, description: CPU shares.}
            memory: {$ref: Int32, minimum: 1, description: Memory shares.}
    network:
      type: object
      description: The VM's adapters.
      x-vzone-abandoned: {preferredAPIServerCidr: "v1beta2 has no such setting, so remove it"}
      required: [devices]
      properties:
        routes: {$ref: Routes}
        devices:
          type: array
          maxItems: 128
          description: One for each adapter.
          items:
            $ref: Adapter
            properties:
              deviceName: {$ref: String1024, description: The interface's name in the guest.}
              macAddr: {type: string, minLength: 1, maxLength: 23, description: A static MAC address.}
              mtu: {$ref: Int64, description: "The maximum transmission unit, in bytes."}
              ipAddrs:
                type: array
                maxItems: 128
                items: {$ref: Address}
                description: Static addresses with their prefix length. Not allowed in a template.
              gateway4: {$ref: String64, description: The default IPv4 gateway.}
              gateway6: {$ref: String64, description: The default IPv6 gateway.}
              routes: {$ref: Routes}
              skipIPAllocation: {$ref: Boolean, description: Allows the adapter to have no IP address.}
    tagIDs:
      type: array
      maxItems: 128
      items: {$ref: String1024}
      description: "Tags for the VM, by URN. They are attached and never detached."
    pciDevices:
      type: array
      maxItems: 128
      description: "Each has `vGPUProfile` alone, or `deviceId` and `vendorId` together."
      items:
        type: object
        properties:
          vGPUProfile: {$ref: String1024, description: The name of a virtual GPU profile.}
          deviceId: {$ref: Int32, x-vzone-zero-counts: true, description: The PCI device ID of a passthrough device.}
          vendorId: {$ref: Int32, x-vzone-zero-counts: true, description: The PCI vendor ID of a passthrough device.}
          customLabel: {$ref: String1024, description: A hardware label that selects among devices with the same IDs.}
    customVMXKeys: {$ref: StringMap, description: Extra settings for the VM's configuration file.}
    hardwareVersion: {$ref: String128, description: "vmx-1 to vmx-99; the template's if absent."}
    os: {$ref: String128, description: Linux or Windows.}
    nestedHV: {$ref: Boolean, description: Enables nested virtualization.}
    cryptoKeyID: {$ref: String128, description: The key that encrypts the VM.}
    cryptoProfile: {$ref: String128, description: The storage policy that encrypts the VM.}
    ftEncryptionMode:
      type: string
      enum: [ftEncryptionDisabled, ftEncryptionOpportunistic, ftEncryptionRequired]
      description: Whether fault tolerance traffic is encrypted.
    migrateEncryption:
      type: string
      enum: [disabled, opportunistic, required]
      description: Whether vMotion traffic is encrypted.
    powerOffMode: {type: string, enum: [hard, soft, trySoft], description: "How the VM is stopped; `hard` if absent."}
    guestSoftPowerOffTimeoutSeconds:
      $ref: Int32
      minimum: 1
      description: "How long `trySoft` waits for the guest; 300 if absent."
    providerID:
      type: string
      minLength: 1
      maxLength: 512
      description: The VM's identifier. Not allowed in a template.
    naming: {$ref: Naming}

MachineSpecV1beta1:
  $ref: MachineSpec
  x-vzone-no-limits: true
  properties:
    template: {minLength: 1}
    cloneMode: {enum: null}
    cryptoKeyID: {minLength: 1, maxLength: 128}
    cryptoProfile: {minLength: 1, maxLength: 128}
    powerOffMode: {default: hard}
    dataDisks: {maxItems: 29, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}
    resources:
      minProperties: 1
      properties:
        requests: {$ref: ResourceQuantities, description: The resources reserved for the VM.}
        limits: {$ref: ResourceQuantities, description: The maximum resources that the VM may use.}
        shares: {minProperties: 1, properties: {cpu: {minimum: 1}, memory: {minimum: 1}}}
    network:
      properties:
        devices: {items: {properties: *v1beta1-adapter}}
        preferredAPIServerCidr: {type: string, description: Not used., x-vzone-replaced-by: nothing}
    failureDomain:
      type: string
      description: Not used.
      x-vzone-replaced-by: the failureDomain of the Cluster API Machine
    naming: null
    namingStrategy: {$ref: Naming, x-vzone-no-limits: true, x-vzone-replaced-by: "naming, in v1beta2"}
    guestSoftPowerOffTimeoutSeconds: null
    guestSoftPowerOffTimeout:
      type: string
      description: "How long `trySoft` waits, such as 2m30s."
      x-vzone-replaced-by: "guestSoftPowerOffTimeoutSeconds, in v1beta2"

Naming:
  type: object
  minProperties: 1
  description: How the VM is named.
  properties:
    template:
      $ref: String1024
      example: "'{{ .machine.name }}'"
      description: "A Go template over `.machine.name`, with `trunc` and `trimSuffix`. It must produce a DNS name."

Adapter:
  type: object
  required: [networkName]
  properties:
    networkName: {$ref: Path, description: The port group.}
    dhcp4: {$ref: Boolean, description: Enables DHCP for IPv4.}
    dhcp6: {$ref: Boolean, description: Enables DHCP for IPv6.}
    dhcp4Overrides: {$ref: DHCPOverrides}
    dhcp6Overrides: {$ref: DHCPOverrides}
    nameservers: {type: array, maxItems: 128, items: {$ref: String64}, description: Name servers.}
    searchDomains: {type: array, maxItems: 128, items: {$ref: String1024}, description: DNS search domains.}
    addressesFromPools:
      type: array
      maxItems: 128
      description: IP pools that allocate the addresses.
      items:
        type: object
        required: [apiGroup, kind, name]
        properties:
          apiGroup: {$ref: DNSName, description: The pool's API group.}
          kind:
            type: string
            minLength: 1
            maxLength: 63
            pattern: "^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$"
            x-vzone-form: a kind's name
            description: The pool's kind.
          name: {$ref: DNSName, description: The name of the referenced object.}
DHCPOverrides:
  type: object
  description: The DHCP options that the guest uses.
  properties:
    hostname: {type: string, maxLength: 1024, description: The host name to send to the DHCP server.}
    sendHostname: {$ref: Boolean, description: Whether to send the host name to the DHCP server.}
    routeMetric: {$ref: Int32, minimum: 0, x-vzone-zero-counts: true, description: The metric of routes from the lease.}
    useDNS: {$ref: Boolean, description: Whether to use the lease's name servers.}
    useDomains: {type: string, maxLength: 128, description: Whether to use the lease's search domains.}
    useHostname: {$ref: Boolean, description: Whether to use the lease's host name.}
    useMTU: {$ref: Boolean, description: Whether to use the lease's MTU.}
    useNTP: {$ref: Boolean, description: Whether to use the lease's NTP servers.}
    useRoutes: {type: string, maxLength: 128, description: Whether to use the lease's routes.}
Routes:
  type: array
  maxItems: 512
  description: Static routes.
  items:
    type: object
    required: [metric, to, via]
    properties:
      to: {$ref: Address, description: The destination.}
      via: {$ref: Address, description: The next hop.}
      metric: {$ref: Int32, minimum: 0, description: The route metric.}
ResourceQuantities:
  type: object
  minProperties: 1
  properties:
    cpu: {$ref: Quantity, description: CPU in hertz.}
    memory: {$ref: Quantity, description: Memory in bytes.}

Boolean: {type: boolean, x-vzone-zero-counts: true}
Server: {$ref: String1024, description: The vCenter's host name or address.}
Thumbprint:
  $ref: String1024
  description: The SHA-1 fingerprint of the vCenter's certificate. It changes when the certificate is renewed.
Address: {type: string, minLength: 1, maxLength: 39}
String64: {type: string, minLength: 1, maxLength: 64}
String128: {type: string, minLength: 1, maxLength: 128}
Name: {type: string, minLength: 1, maxLength: 253}
String1024: {type: string, minLength: 1, maxLength: 1024}
Path: {type: string, minLength: 1, maxLength: 2048}
DNSName:
  $ref: Name
  pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
  x-vzone-form: a lower-case DNS name

# The Cluster API core kinds. vzone reads the placement of their machines, and validates nothing else.
MachineDeployment: {$ref: Consumer, description: Cluster API's workers.}
KubeadmControlPlane: {$ref: Consumer, description: Cluster API's control plane.}
Machine: {$ref: Consumer, description: One machine of Cluster API.}
Consumer:
  $ref: Opaque
  properties:
    spec:
      $ref: Opaque
      description: The desired machines.
      properties:
        replicas: {$ref: Any, default: 1, description: The number of machines.}
        template:
          $ref: Opaque
          description: The template for each machine.
          properties: {spec: {$ref: ConsumerMachineSpec}}
        machineTemplate: {$ref: ConsumerMachineSpec, properties: {spec: {$ref: ConsumerMachineSpec}}}
ConsumerMachineSpec:
  $ref: Opaque
  description: The placement and infrastructure template of the machines.
  properties:
    failureDomain: {$ref: Any, description: The name of a VSphereDeploymentZone.}
    infrastructureRef:
      $ref: Opaque
      description: The VSphereMachineTemplate. Referencing a different one replaces the machines.
      properties: {name: {$ref: Any, description: The name of the referenced object.}}
