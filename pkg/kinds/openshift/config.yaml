Infrastructure:
  $ref: Object
  description: The cluster's record of its vCenters and failure domains. It is named `cluster`.
  required: [spec]
  properties:
    spec:
      type: object
      description: The settings that an administrator controls.
      x-vzone-change: >-
        Yes. In an active ControlPlaneMachineSet, a change to a failure domain that it uses replaces the Machines in
        that domain.
      properties:
        cloudConfig:
          type: object
          description: The cloud provider's configuration file.
          properties:
            name: {type: string, description: A ConfigMap in openshift-config.}
            key: {type: string, description: The key in the ConfigMap.}
        platformSpec:
          type: object
          description: The platform's settings.
          properties:
            type: {$ref: PlatformType}
            vsphere: {$ref: ClusterVSphere}
            alibabaCloud: {$ref: OtherCloud}
            aws: {$ref: OtherCloud}
            azure: {$ref: OtherCloud}
            baremetal: {$ref: OtherCloud}
            equinixMetal: {$ref: OtherCloud}
            external: {$ref: OtherCloud}
            gcp: {$ref: OtherCloud}
            ibmcloud: {$ref: OtherCloud}
            kubevirt: {$ref: OtherCloud}
            nutanix: {$ref: OtherCloud}
            openstack: {$ref: OtherCloud}
            ovirt: {$ref: OtherCloud}
            powervs: {$ref: OtherCloud}
    status:
      $ref: Status
      properties:
        infrastructureName: {$ref: Reported, description: The infrastructure ID. vzone reads it from an export.}
        controlPlaneTopology:
          $ref: Reported
          description: "`External` on a hosted cluster. vzone reads it from an export."
        apiServerInternalURI: {$ref: Reported}
        apiServerURL: {$ref: Reported}
        cpuPartitioning: {$ref: Reported}
        etcdDiscoveryDomain: {$ref: Reported}
        infrastructureTopology: {$ref: Reported}
        platform: {$ref: Reported}
        platformStatus: {$ref: Reported}

ClusterVSphere:
  type: object
  description: The vCenters and failure domains.
  x-vzone-zero-counts: true
  properties:
    vcenters:
      type: array
      minItems: 1
      maxItems: 3
      description: The vCenters. Each must have a unique server.
      x-vzone-change: "Yes, but some releases reject adding or removing a vCenter."
      items:
        type: object
        required: [datacenters, server]
        properties:
          server: {$ref: Host, description: A host name or an address.}
          port: {$ref: Int32, minimum: 1, maximum: 32767, description: The port of the vCenter API.}
          datacenters:
            $ref: Strings
            minItems: 1
            x-kubernetes-list-type: set
            description: Every datacenter that the cluster uses on this vCenter.
    failureDomains:
      type: array
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      description: The locations in which machines can be placed. They are referenced by name.
      items:
        $ref: FailureDomain
        properties:
          name: {description: The name that a ControlPlaneMachineSet references.}
          region: {minLength: 1, maxLength: 80}
          zone: {minLength: 1, maxLength: 80}
          server: {$ref: Host, minLength: 1, description: "The server of an entry in `vcenters`, spelled identically."}
          regionType: null
          zoneType: null
          regionAffinity:
            type: object
            description: The object type that the region tag is attached to.
            required: [type]
            properties:
              type:
                type: string
                enum: [ComputeCluster, Datacenter]
                description: Host group zones require `ComputeCluster`.
          zoneAffinity:
            type: object
            description: The object type that the zone tag is attached to.
            required: [type]
            properties:
              type:
                type: string
                enum: [HostGroup, ComputeCluster]
                description: "`HostGroup` requires the `hostGroup` field."
              hostGroup:
                type: object
                description: The DRS objects that restrict the zone's VMs to its hosts.
                required: [hostGroup, vmGroup, vmHostRule]
                properties:
                  hostGroup: {$ref: GroupName, description: The name of the DRS host group.}
                  vmGroup: {$ref: GroupName, description: The name of the DRS VM group.}
                  vmHostRule:
                    $ref: GroupName
                    description: The name of the rule that binds the VM group to the host group.
          topology:
            properties:
              hostGroup: null
              tagIDs: null
              datacenter: {minLength: null}
              computeCluster:
                minLength: null
                pattern: "^/.*?/host/.*?"
                x-vzone-form: "a full path, /DATACENTER/host/NAME"
              datastore:
                minLength: null
                pattern: "^/.*?/datastore/.*?"
                x-vzone-form: "a full path, /DATACENTER/datastore/NAME"
              folder: {minLength: null}
              resourcePool: {minLength: null}
              template:
                description: >-
                  The path of the control plane's template. Without it the name is INFRAID-rhcos-REGION-ZONE.
    apiServerInternalIPs: {$ref: ClusterVIPs, description: "The API's virtual address, one for each IP family."}
    ingressIPs: {$ref: ClusterVIPs, description: "The default router's virtual address, one for each IP family."}
    machineNetworks:
      type: array
      maxItems: 32
      items: {type: string, minLength: 1, maxLength: 43}
      description: "The subnets of the VMs, as CIDRs."
    nodeNetworking:
      type: object
      description: Which of a VM's addresses Kubernetes reports for its node.
      properties:
        internal: {$ref: ClusterAddresses, description: Selects the InternalIP.}
        external: {$ref: ClusterAddresses, description: Selects the ExternalIP.}

Host:
  type: string
  maxLength: 255
  anyOf: [{format: ipv4}, {format: ipv6}, {format: hostname}]
  x-vzone-form: "a host name or an address, without scheme or port"
GroupName: {type: string, minLength: 1, maxLength: 80}
ClusterVIPs:
  type: array
  maxItems: 2
  items: {type: string, minLength: 1, maxLength: 39}
  x-vzone-change: "Yes, but once set it cannot be removed."
ClusterAddresses:
  $ref: NodeAddresses
  properties:
    networkSubnetCidr: {items: {format: cidr}}
    excludeNetworkSubnetCidr: {items: {format: cidr}}

Ingress:
  $ref: Object
  description: The cluster's settings for routes. This is not the kind in networking.k8s.io.
  required: [spec]
  properties:
    spec:
      type: object
      description: The settings that an administrator controls.
      x-vzone-change: "Yes, except for `spec.domain`."
      properties:
        domain:
          type: string
          x-vzone-change: "No, not once it is set."
          description: The domain of the default router.
        appsDomain: {type: string, description: An alternative domain for user routes.}
        loadBalancer:
          type: object
          description: The load balancer that exposes the default router.
          properties:
            platform:
              type: object
              description: The settings of one platform.
              properties:
                type: {$ref: PlatformType}
                aws:
                  type: object
                  x-vzone-zero-counts: true
                  description: Omit it on vSphere. If it is present without `type`, the bootstrap fails.
                  required: [type]
                  properties:
                    type:
                      type: string
                      enum: [NLB, Classic]
                      description: The kind of load balancer. The schema has no default.
        componentRoutes:
          type: array
          maxItems: 250
          x-kubernetes-list-type: map
          x-kubernetes-list-map-keys: [namespace, name]
          description: Custom host names and certificates for the console and other components.
          items:
            type: object
            required: [hostname, name, namespace]
            properties:
              name: {type: string, minLength: 1, maxLength: 256, description: The name of the route.}
              namespace:
                type: string
                minLength: 1
                maxLength: 63
                pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                x-vzone-form: a namespace's name
                description: The namespace of the route.
              hostname:
                type: string
                pattern: '^([a-zA-Z0-9\p{S}\p{L}]((-?[a-zA-Z0-9\p{S}\p{L}]{0,62})?)|([a-zA-Z0-9\p{S}\p{L}](([a-zA-Z0-9-\p{S}\p{L}]{0,61}[a-zA-Z0-9\p{S}\p{L}])?)(\.)){1,}([a-zA-Z\p{L}]){2,63})$|^(([a-z0-9][-a-z0-9]{0,61}[a-z0-9]|[a-z0-9]{1,63})[\.]){0,}([a-z0-9][-a-z0-9]{0,61}[a-z0-9]|[a-z0-9]{1,63})$'
                x-vzone-form: a host name
                description: The host name of the route.
              servingCertKeyPairSecret: {$ref: NamedRef, description: A TLS Secret in openshift-config.}
        requiredHSTSPolicies:
          type: array
          description: HSTS settings that routes must have.
          items:
            type: object
            required: [domainPatterns]
            properties:
              domainPatterns: {$ref: Strings, minItems: 1, description: The hosts that the policy covers.}
              namespaceSelector: {$ref: LabelSelector, description: The namespaces that the policy covers.}
              includeSubDomainsPolicy:
                type: string
                enum: [RequireIncludeSubDomains, RequireNoIncludeSubDomains, NoOpinion]
                description: The requirement for the includeSubDomains directive.
              preloadPolicy:
                type: string
                enum: [RequirePreload, RequireNoPreload, NoOpinion]
                description: The requirement for the preload directive.
              maxAge:
                type: object
                description: The range of max-age.
                properties:
                  smallestMaxAge: {$ref: Seconds, description: "The minimum max-age, in seconds."}
                  largestMaxAge: {$ref: Seconds, description: "The maximum max-age, in seconds."}
    status:
      $ref: Status
      properties: {componentRoutes: {$ref: Reported}, defaultPlacement: {$ref: Reported}}
Seconds: {$ref: Int32, minimum: 0, maximum: 2147483647, x-vzone-zero-counts: true}
