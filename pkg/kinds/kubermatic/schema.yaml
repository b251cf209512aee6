# The CRDs have no schema. This is what the webhook decodes.
MachineDeployment:
  $ref: Object
  description: Maintains a number of identical machines, and replaces them when the template changes.
  properties:
    spec:
      $ref: SetSpec
      properties:
        paused: {type: boolean, description: Pauses a rollout.}
        revisionHistoryLimit: {$ref: Int32, description: The number of old MachineSets to retain.}
        progressDeadlineSeconds:
          $ref: Int32
          description: The timeout after which a rollout without progress is reported.
        deletePolicy: null
        strategy:
          type: object
          description: How machines are replaced.
          properties:
            type: {type: string, enum: ["", RollingUpdate], description: The only strategy.}
            rollingUpdate:
              type: object
              description: The rollout limits. They cannot both be 0.
              properties:
                maxSurge:
                  x-kubernetes-int-or-string: true
                  default: 1
                  description: "The maximum of additional machines during a rollout, as a number or a percentage."
                maxUnavailable:
                  x-kubernetes-int-or-string: true
                  default: 0
                  description: "The maximum of unavailable machines during a rollout, as a number or a percentage."
    status: {$ref: AnyStatus}

MachineSet:
  $ref: Object
  description: One generation of a MachineDeployment's machines.
  properties:
    spec: {$ref: SetSpec}
    status: {$ref: AnyStatus}

Machine:
  $ref: Object
  description: One VM and its node.
  properties:
    spec: {$ref: MachineSpec}
    status: {$ref: AnyStatus}

AnyStatus: {$ref: Status, x-kubernetes-preserve-unknown-fields: true}

SetSpec:
  type: object
  description: The desired machines.
  x-vzone-change: "Yes."
  properties:
    replicas: {$ref: Int32, default: 1, description: The number of machines.}
    minReadySeconds: {$ref: Int32, description: How long a node must be ready before it counts as available.}
    deletePolicy: {type: string, description: Which machines are deleted first when scaling down.}
    selector: {$ref: LabelSelector, description: Selects the machines. It must match the template's labels.}
    template:
      type: object
      description: The machine template.
      x-vzone-change: "Yes. In a MachineDeployment, any edit replaces every machine."
      properties:
        metadata: {$ref: ObjectMeta, description: Labels and annotations for each Machine.}
        spec: {$ref: MachineSpec}

MachineSpec:
  type: object
  description: The VM and its node.
  properties:
    metadata: {$ref: ObjectMeta, description: Labels and annotations for the node.}
    taints: {$ref: Taints}
    providerID: {type: string, description: The VM's identity. The controller sets it.}
    configSource: {$ref: Opaque, description: The webhook rejects this field.}
    versions:
      type: object
      description: The component versions to install.
      properties:
        kubelet: {type: string, description: "Required: a version such as 1.33.4."}
        controlPlane: {type: string, description: Not used.}
    providerSpec:
      type: object
      description: Contains the provider's settings.
      properties:
        value:
          $ref: Opaque
          x-vzone-embeds: Provider
          description: The cloud and the operating system. An unknown key is rejected; keys are case-insensitive.
        valueFrom: {$ref: Opaque, description: Not used.}

Provider:
  type: object
  required: [cloudProvider, cloudProviderSpec, operatingSystem]
  properties:
    cloudProvider: {type: string, description: "`vsphere`."}
    cloudProviderSpec: {$ref: VSphere}
    operatingSystem:
      type: string
      enum: [ubuntu, rhel, rockylinux, flatcar, amzn2]
      description: The operating system of the template.
    operatingSystemSpec: {$ref: Opaque, description: Settings of the operating system.}
    sshPublicKeys: {$ref: Strings, description: Lines for authorized_keys.}
    caPublicKey: {type: string, description: An SSH certificate authority to trust.}
    overwriteCloudConfig: {type: string, description: Overrides the generated cloud provider configuration.}
    network:
      type: object
      description: A static address for the machine.
      properties:
        cidr: {type: string, description: The address with its prefix length.}
        gateway: {type: string, description: The default router.}
        ipFamily: {type: string, description: "IPv4, IPv6 or both."}
        dns:
          type: object
          description: Name resolution.
          properties:
            servers: {$ref: Strings, description: Name servers.}

VSphere:
  type: object
  description: The VM.
  required: [datacenter, folder, templateVMName]
  properties:
    vsphereURL:
      $ref: Setting
      description: "The vCenter, without /sdk. Without it the controller's VSPHERE_ADDRESS is used."
    username: {$ref: Setting, description: The user name. Without it the controller's VSPHERE_USERNAME is used.}
    password: {$ref: Setting, description: "Use a secretKeyRef, or omit it to use the controller's VSPHERE_PASSWORD."}
    allowInsecure: {$ref: Setting, description: True skips verification of the vCenter's certificate.}
    datacenter: {$ref: Setting, description: The datacenter.}
    templateVMName: {$ref: Setting, description: The VM template to clone. It must have exactly one disk.}
    folder: {$ref: Setting, description: The VMs' folder. The webhook requires it.}
    datastore: {$ref: Setting, description: The datastore for the disks. Mutually exclusive with `datastoreCluster`.}
    datastoreCluster:
      $ref: Setting
      description: A datastore cluster in which Storage DRS selects the datastore. Mutually exclusive with `datastore`.
    resourcePool: {$ref: Setting, description: The resource pool of the VMs.}
    networks:
      type: array
      items:
        $ref: Setting
      description: Port groups. Without any the template's adapters are unchanged.
    vmNetName: {$ref: Setting, x-vzone-replaced-by: networks, description: A single port group.}
    cluster: {$ref: Setting, description: The compute cluster for DRS rules and groups. It does not place the VMs.}
    vmAntiAffinity: {$ref: Setting, description: True keeps the VMs on different hosts. It requires `cluster`.}
    vmGroup: {$ref: Setting, description: A DRS VM group to join. It requires `cluster`.}
    cpus: {$ref: Int32, description: Virtual CPUs.}
    memoryMB: {$ref: Int64, description: Memory in MiB.}
    diskSizeGB: {$ref: Int64, description: "The system disk, no smaller than the template's."}
    tags:
      type: array
      description: Tags for each VM. Since v1.56.0 they must exist already; earlier controllers create and delete them.
      items:
        type: object
        required: [categoryID]
        properties:
          id: {type: string, description: "The tag's URN. With it, `name` is ignored."}
          name: {type: string, description: The tag's name in its category.}
          categoryID: {type: string, description: The category's URN or name. It is required even with `id`.}
          description: {type: string, description: Used only by controllers that create the tag.}

# Either a literal, or a map with the value or a reference to it.
Setting:
  properties:
    value: {description: The literal value.}
    secretKeyRef:
      $ref: SettingRef
      description: An entry of a Secret. It takes precedence over `configMapKeyRef` and `value`.
    configMapKeyRef: {$ref: SettingRef, description: An entry of a ConfigMap.}
SettingRef:
  type: object
  required: [namespace, name, key]
  properties:
    namespace: {type: string, description: Without it the reference is ignored.}
    name: {type: string, description: The name of the Secret or ConfigMap.}
    key: {type: string, description: The key to read.}
