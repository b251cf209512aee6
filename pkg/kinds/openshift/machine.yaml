Machine:
  $ref: Object
  description: One VM and its node.
  properties:
    spec:
      $ref: MachineSpec
      x-vzone-change: >-
        Yes, but the VM is neither resized nor moved. Added tags are attached; removed tags remain attached.
      properties:
        lifecycleHooks: {x-vzone-change: "Yes, but while the Machine is being deleted, hooks can only be removed."}
    status:
      $ref: Status
      properties:
        addresses: {$ref: Reported}
        conditions: {$ref: Reported}
        errorMessage: {$ref: Reported}
        errorReason: {$ref: Reported}
        lastOperation: {$ref: Reported}
        lastUpdated: {$ref: Reported}
        nodeRef: {$ref: Reported}
        phase: {$ref: Reported}
        providerStatus: {$ref: Reported}

MachineSet:
  $ref: Object
  description: Maintains a number of identical Machines.
  properties:
    spec:
      type: object
      description: The desired Machines.
      x-vzone-change: "Yes, except for `spec.selector`."
      properties:
        replicas: {$ref: Int32, default: 1, description: The number of Machines.}
        deletePolicy:
          type: string
          enum: [Random, Newest, Oldest]
          description: Which Machines are deleted first when the set scales down.
        minReadySeconds: {$ref: Int32, description: How long a node must be ready before it counts as available.}
        selector:
          $ref: LabelSelector
          x-vzone-change: "No."
          description: Selects the set's Machines. It must match the template's labels.
        template:
          type: object
          description: The template for new Machines.
          x-vzone-change: "Yes, and only Machines made later get the change."
          properties:
            metadata: {$ref: MachineMeta, description: Labels and annotations for each Machine.}
            spec: {$ref: MachineSpec}
    status:
      $ref: Status
      properties:
        availableReplicas: {$ref: Reported}
        conditions: {$ref: Reported}
        errorMessage: {$ref: Reported}
        errorReason: {$ref: Reported}
        fullyLabeledReplicas: {$ref: Reported}
        labelSelector: {$ref: Reported}
        observedGeneration: {$ref: Reported}
        readyReplicas: {$ref: Reported}
        replicas: {$ref: Reported}

ControlPlaneMachineSet:
  $ref: Object
  description: Maintains the control plane Machines. It must be named `cluster`.
  properties:
    spec:
      type: object
      description: The desired control plane.
      x-vzone-change: "Yes, except for `spec.replicas`, `spec.selector` and deactivating the set."
      required: [replicas, selector, template]
      properties:
        replicas:
          $ref: Int32
          default: 3
          enum: [3, 5]
          x-vzone-change: "No."
          description: The number of control plane Machines.
        selector:
          $ref: LabelSelector
          x-vzone-change: "No."
          description: Selects the control plane Machines. It must match the template's labels.
        state:
          type: string
          default: Inactive
          enum: [Active, Inactive]
          x-vzone-change: Only from Inactive to Active.
          description: An inactive set only reports what it would do.
        machineNamePrefix:
          type: string
          minLength: 1
          maxLength: 245
          description: The prefix of each new Machine's name. It must be a DNS name.
        strategy:
          type: object
          default: {type: RollingUpdate}
          description: How Machines that differ from the template are replaced.
          properties:
            type:
              type: string
              default: RollingUpdate
              enum: [RollingUpdate, OnDelete]
              description: >-
                `RollingUpdate` replaces Machines automatically, one at a time. `OnDelete` replaces each when you delete
                it.
        template:
          type: object
          description: The template for control plane Machines.
          x-vzone-change: "Yes. In an active set, a change to the provider spec replaces every control plane Machine."
          required: [machineType]
          properties:
            machineType:
              type: string
              enum: [machines_v1beta1_machine_openshift_io]
              description: The name of the field that contains the template.
            machines_v1beta1_machine_openshift_io:
              type: object
              description: The template.
              required: [metadata, spec]
              properties:
                metadata:
                  type: object
                  description: Labels and annotations for each Machine.
                  required: [labels]
                  properties:
                    labels:
                      $ref: StringMap
                      description: >-
                        Must contain the cluster label, and the role and type labels with the value `master`.
                    annotations: {$ref: StringMap, description: Annotations for each Machine.}
                spec: {$ref: MachineSpec}
                failureDomains:
                  type: object
                  description: >-
                    The placement of the Machines. If set, leave the provider spec's `template`, `workspace` and
                    `network` empty.
                  required: [platform]
                  properties:
                    platform: {$ref: PlatformType}
                    vsphere:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      description: "Failure domains of the Infrastructure, by name."
                      items: {$ref: NamedRef}
                    aws: {$ref: OtherList}
                    azure: {$ref: OtherList}
                    gcp: {$ref: OtherList}
                    nutanix: {$ref: OtherList}
                    openstack: {$ref: OtherList}
    status:
      $ref: Status
      properties:
        conditions: {$ref: Reported}
        observedGeneration: {$ref: Reported}
        readyReplicas: {$ref: Reported}
        replicas: {$ref: Reported}
        unavailableReplicas: {$ref: Reported}
        updatedReplicas: {$ref: Reported}

OtherList: {$ref: OtherCloud, type: array}
PlatformType:
  type: string
  enum:
    ["", AWS, Azure, BareMetal, GCP, Libvirt, OpenStack, None, VSphere, oVirt, IBMCloud, KubeVirt, EquinixMetal,
    PowerVS, AlibabaCloud, Nutanix, External]
  example: VSphere
  description: Selects the platform-specific field that applies.

MachineMeta:
  type: object
  properties:
    labels: {$ref: StringMap, description: Labels to set.}
    annotations: {$ref: StringMap, description: Annotations to set.}
    name: {type: string, description: Not used.}
    generateName: {type: string, description: Not used.}
    namespace: {type: string, description: Not used.}
    ownerReferences: {$ref: OwnerReferences, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [uid]}

MachineSpec:
  type: object
  description: The VM and its node.
  properties:
    metadata: {$ref: MachineMeta, description: Labels and annotations for the node.}
    taints: {$ref: Taints}
    providerID: {type: string, description: The VM's identifier. The controller sets it.}
    lifecycleHooks:
      type: object
      description: Lets other controllers block the Machine's deletion.
      properties:
        preDrain: {$ref: Hooks, description: Hooks that block draining the node.}
        preTerminate: {$ref: Hooks, description: Hooks that block deleting the VM.}
    providerSpec:
      type: object
      description: Contains the platform-specific settings.
      properties:
        value:
          $ref: Opaque
          x-vzone-embeds: ProviderSpec
          description: "The VM. The API server accepts anything here; a key that the webhook does not know is dropped."

Hooks:
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [name]
  items:
    type: object
    required: [name, owner]
    properties:
      name:
        type: string
        minLength: 3
        maxLength: 256
        pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
        x-vzone-form: in the format of a label key
        description: The unique name of the hook.
      owner: {type: string, minLength: 3, maxLength: 512, description: The controller or user that removes the hook.}

ProviderSpec:
  type: object
  required: [template, workspace, network]
  properties:
    apiVersion:
      type: string
      description: "machine.openshift.io/v1beta1, or the older vsphereprovider.openshift.io/v1beta1."
    kind: {type: string, description: VSphereMachineProviderSpec.}
    metadata: {$ref: Opaque, description: Not used; exports have it.}
    template: {type: string, description: "The template to clone: a name, an inventory path or an instance UUID."}
    cloneMode:
      type: string
      enum: [fullClone, linkedClone]
      x-vzone-advisory: true
      description: A full clone if absent. A linked clone requires a snapshot and keeps the template's disk size.
    snapshot: {type: string, description: The snapshot for a linked clone.}
    numCPUs: {$ref: Int32, description: Virtual CPUs; at least 2.}
    numCoresPerSocket: {$ref: Int32, description: "Cores in each socket. If absent, all CPUs are in one socket."}
    memoryMiB: {$ref: Int64, description: "Memory in MiB, without a unit suffix; at least 2048."}
    diskGiB:
      $ref: Int32
      description: >-
        The system disk size; at least 120. A full clone requires it to be no smaller than the template's disk.
    dataDisks: {type: array, items: {$ref: DataDisk, x-vzone-no-limits: true}, description: Up to 29 additional disks.}
    tagIDs: {$ref: TagIDs, description: "Up to ten tags, by URN. They are attached and never detached."}
    userDataSecret:
      $ref: SecretName
      default: {name: worker-user-data}
      description: The Secret with the Ignition config.
    credentialsSecret:
      $ref: SecretName
      default: {name: vsphere-cloud-credentials}
      description: A Secret with the keys SERVER.username and SERVER.password.
    workspace:
      type: object
      description: The placement of the VM. It should match a failure domain of the Infrastructure.
      required: [server]
      properties:
        server: {type: string, description: "The vCenter's host name, without a port."}
        datacenter: {type: string, description: The datacenter's name.}
        datastore: {type: string, description: "A name or a path; the default datastore if absent."}
        folder: {type: string, description: A path that starts with /DATACENTER/vm/.}
        resourcePool: {type: string, description: "A name or a path; the default pool if absent."}
        vmGroup: {type: string, description: The DRS VM group that binds the VM to a host group zone.}
    network:
      type: object
      description: The VM's adapters.
      required: [devices]
      properties:
        devices:
          type: array
          description: One to ten adapters.
          items:
            type: object
            required: [networkName]
            properties:
              networkName: {type: string, description: The port group.}
              ipAddrs:
                $ref: Strings
                description: Static addresses with their prefix length. Only for a single Machine.
              gateway:
                type: string
                description: >-
                  The gateway address, without a prefix length. It applies to addresses of the same IP family.
              nameservers: {$ref: Strings, description: "Name server addresses, without a prefix length."}
              addressesFromPools:
                type: array
                description: IP pools that allocate the addresses.
                items:
                  type: object
                  required: [group, resource, name]
                  x-vzone-abandoned:
                    apiGroup: that is the Cluster API field name, so use group
                    kind: that is the Cluster API field name, so use resource, with the lower-case plural
                  properties:
                    group: {type: string, description: The pool's API group.}
                    resource: {type: string, description: "The pool's resource name: its kind as a lower-case plural."}
                    name: {type: string, description: The name of the referenced object.}
SecretName:
  type: object
  properties:
    name: {type: string, description: A Secret in the Machine's namespace.}
