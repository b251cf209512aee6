Inventory:
  type: object
  required: [apiVersion, kind]
  properties:
    apiVersion: {type: string, enum: [vzone/v1]}
    kind: {type: string, enum: [Inventory]}
    capturedAt: {type: string}
    vcenters: {type: array, items: {$ref: VCenter}}

VCenter:
  type: object
  required: [server]
  properties:
    server: {type: string, minLength: 1}
    objects: {type: array, items: {$ref: Object}}
    hostGroups: {type: array, items: {$ref: HostGroup}}
    categories: {type: array, items: {$ref: Category}}
    tags: {type: array, items: {$ref: Tag}}

Object:
  type: object
  required: [path, type]
  properties:
    path: {type: string}
    type:
      type: string
      enum:
      - ClusterComputeResource
      - ComputeResource
      - Datacenter
      - Datastore
      - DistributedVirtualPortgroup
      - DistributedVirtualSwitch
      - Folder
      - HostSystem
      - Network
      - OpaqueNetwork
      - ResourcePool
      - StoragePod
      - VirtualApp
      - VirtualMachine
      - VmwareDistributedVirtualSwitch
    template: {type: boolean}

HostGroup:
  type: object
  required: [cluster, name]
  properties:
    cluster: {type: string}
    name: {type: string, minLength: 1}
    hosts: {$ref: Strings}

Category:
  type: object
  required: [name, cardinality]
  properties:
    id: {type: string}
    name: {type: string, minLength: 1}
    cardinality: {type: string, enum: [SINGLE, MULTIPLE]}
    associableTypes: {$ref: Strings}

Tag:
  type: object
  required: [name, category]
  properties:
    id: {type: string}
    name: {type: string, minLength: 1}
    category: {type: string}
    attached: {$ref: Strings}
    attachedElsewhere: {type: integer, minimum: 0}
