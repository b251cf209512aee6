apiVersion: vzone/v1
kind: Inventory
capturedAt: "2027-01-08T11:59:37Z"
vcenters:
- server: 127.0.0.1
  objects:
  - path: /dc1
    type: Datacenter
  - path: "/dc1/datastore/10.0.0.0%2f24"
    type: StoragePod
  - path: "/dc1/datastore/10.0.0.0%2f24/true"
    type: Datastore
  - path: /dc1/datastore/a
    type: Folder
  - path: /dc1/datastore/a/true
    type: Datastore
  - path: /dc1/datastore/a/vm
    type: Datastore
  - path: /dc1/datastore/b
    type: StoragePod
  - path: "/dc1/datastore/b/10.0.0.0%2f24"
    type: Datastore
  - path: /dc1/datastore/bf
    type: Folder
  - path: /dc1/datastore/bf/a
    type: Datastore
  - path: /dc1/datastore/bf/true
    type: StoragePod
  - path: /dc1/datastore/bf/true/true
    type: Datastore
  - path: "/dc1/datastore/é: #x"
    type: Datastore
  - path: /dc1/host/host
    type: ClusterComputeResource
  - path: /dc1/host/host/Resources/vm
    type: ResourcePool
  - path: /dc1/host/host/esx
    type: HostSystem
  - path: /dc1/host/vm
    type: ClusterComputeResource
  - path: /dc1/host/vm/Resources/host
    type: ResourcePool
  - path: /dc1/host/vm/esx
    type: HostSystem
  - path: /dc1/network/af
    type: Folder
  - path: /dc1/network/af/na
    type: Network
  - path: /dc1/network/na
    type: DistributedVirtualPortgroup
  - path: /dc1/network/na
    type: Network
  - path: /dc1/network/nhost
    type: Network
  - path: /dc1/vm/af
    type: Folder
  - path: /dc1/vm/af/a
    type: Folder
  - path: /dc1/vm/af/a/b
    type: VirtualMachine
  - path: /dc1/vm/app
    type: VirtualApp
  - path: /dc1/vm/app/a
    type: VirtualMachine
    template: true
  - path: /dc1/vm/b
    type: Folder
  - path: /dc1/vm/b/host
    type: VirtualMachine
    template: true
  - path: /dc1/vm/b/hostf
    type: Folder
  - path: /dc1/vm/b/hostf/true
    type: VirtualMachine
  - path: /dc1/vm/host
    type: VirtualMachine
  - path: /dc2
    type: Datacenter
  - path: /dc2/datastore/a
    type: StoragePod
  - path: /dc2/datastore/a/vm
    type: Datastore
  - path: /dc2/datastore/b
    type: StoragePod
  - path: /dc2/datastore/b/b
    type: Datastore
  - path: /dc2/datastore/bf
    type: Folder
  - path: /dc2/datastore/bf/a
    type: Datastore
  - path: "/dc2/datastore/bf/é: #x"
    type: StoragePod
  - path: "/dc2/datastore/bf/é: #x/host"
    type: Datastore
  - path: /dc2/datastore/host
    type: Folder
  - path: "/dc2/datastore/host/ds [1]"
    type: Datastore
  - path: /dc2/datastore/true
    type: Datastore
  - path: /dc2/host/host
    type: Folder
  - path: /dc2/host/host/true
    type: ClusterComputeResource
  - path: /dc2/host/host/true/Resources/a
    type: ResourcePool
  - path: /dc2/host/host/true/esx
    type: HostSystem
  - path: /dc2/host/true
    type: ClusterComputeResource
  - path: /dc2/host/true/Resources/a
    type: ResourcePool
  - path: /dc2/host/true/esx
    type: HostSystem
  - path: /dc2/host/vm
    type: ClusterComputeResource
  - path: /dc2/host/vm/Resources/b
    type: ResourcePool
  - path: /dc2/host/vm/esx
    type: HostSystem
  - path: "/dc2/host/é: #x"
    type: ClusterComputeResource
  - path: "/dc2/host/é: #x/Resources/host"
    type: ResourcePool
  - path: "/dc2/host/é: #x/esx"
    type: HostSystem
  - path: /dc2/network/b
    type: Folder
  - path: "/dc2/network/b/nds [1]"
    type: DistributedVirtualPortgroup
  - path: /dc2/network/nhost
    type: DistributedVirtualPortgroup
  - path: /dc2/network/ntrue
    type: DistributedVirtualPortgroup
  - path: /dc2/network/nvm
    type: Network
  - path: /dc2/vm/a
    type: Folder
  - path: "/dc2/vm/a/10.0.0.0%2f24"
    type: VirtualMachine
    template: true
  - path: /dc2/vm/app
    type: VirtualApp
  - path: "/dc2/vm/app/é: #x"
    type: VirtualMachine
  - path: /dc2/vm/b
    type: VirtualMachine
  - path: /dc2/vm/hostf
    type: Folder
  - path: /dc2/vm/hostf/bf
    type: Folder
  - path: "/dc2/vm/hostf/bf/é: #x"
    type: VirtualMachine
  - path: /dc2/vm/vm
    type: VirtualMachine
    template: true
  hostGroups:
  - cluster: /dc1/host/host
    name: "é: #x"
    hosts:
    - /dc1/host/host/esx
  - cluster: /dc1/host/vm
    name: "ds [1]"
    hosts:
    - /dc1/host/vm/esx
  - cluster: /dc2/host/host/true
    name: a
    hosts:
    - /dc2/host/host/true/esx
  - cluster: /dc2/host/true
    name: "true"
    hosts:
    - /dc2/host/true/esx
  - cluster: /dc2/host/vm
    name: "ds [1]"
    hosts:
    - /dc2/host/vm/esx
  - cluster: "/dc2/host/é: #x"
    name: "true"
    hosts:
    - "/dc2/host/é: #x/esx"
  categories:
  - id: urn:vmomi:InventoryServiceCategory:1:GLOBAL
    name: "10.0.0.0%2f24"
    cardinality: SINGLE
    associableTypes:
    - Folder
  - id: urn:vmomi:InventoryServiceCategory:0:GLOBAL
    name: "ds [1]"
    cardinality: MULTIPLE
  - id: urn:vmomi:InventoryServiceCategory:2:GLOBAL
    name: "true"
    cardinality: MULTIPLE
    associableTypes:
    - Folder
  tags:
  - id: urn:vmomi:InventoryServiceTag:1-2:GLOBAL
    name: "10.0.0.0%2f24"
    category: "10.0.0.0%2f24"
    attached:
    - /dc1/datastore/bf/true/true
    attachedElsewhere: 1
  - id: urn:vmomi:InventoryServiceTag:1-1:GLOBAL
    name: "ds [1]"
    category: "10.0.0.0%2f24"
    attached:
    - /dc1/datastore/bf/true/true
  - id: urn:vmomi:InventoryServiceTag:1-0:GLOBAL
    name: host
    category: "10.0.0.0%2f24"
    attached:
    - /dc2/datastore/b
    attachedElsewhere: 1
  - id: urn:vmomi:InventoryServiceTag:1-3:GLOBAL
    name: "true"
    category: "10.0.0.0%2f24"
    attachedElsewhere: 2
  - id: urn:vmomi:InventoryServiceTag:0-2:GLOBAL
    name: "10.0.0.0%2f24"
    category: "ds [1]"
    attached:
    - "/dc2/datastore/host/ds [1]"
    - /dc2/host/vm/Resources/b
  - id: urn:vmomi:InventoryServiceTag:0-1:GLOBAL
    name: "ds [1]"
    category: "ds [1]"
    attached:
    - /dc2/datastore/a
    - /dc2/datastore/bf/a
    - "/dc2/vm/a/10.0.0.0%2f24"
    attachedElsewhere: 2
  - id: urn:vmomi:InventoryServiceTag:0-0:GLOBAL
    name: host
    category: "ds [1]"
    attachedElsewhere: 2
  - id: urn:vmomi:InventoryServiceTag:0-3:GLOBAL
    name: "true"
    category: "ds [1]"
    attached:
    - "/dc1/datastore/10.0.0.0%2f24"
    - /dc1/datastore/bf/a
    - "/dc2/host/é: #x/Resources/host"
  - id: urn:vmomi:InventoryServiceTag:2-1:GLOBAL
    name: "ds [1]"
    category: "true"
    attached:
    - /dc1/vm/host
    attachedElsewhere: 2
  - id: urn:vmomi:InventoryServiceTag:2-0:GLOBAL
    name: host
    category: "true"
