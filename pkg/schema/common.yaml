# Definitions that every family may refer to.
Text: {type: string}
Any: {x-kubernetes-preserve-unknown-fields: true}
Opaque: {type: object, x-kubernetes-preserve-unknown-fields: true}
OtherCloud:
  $ref: Opaque
  x-vzone-zero-counts: true
  description: Settings for another platform. vzone does not validate them.
Strings: {type: array, items: {type: string}}
StringMap: {type: object, additionalProperties: {type: string}}
Int32: {type: integer, format: int32}
Int64: {type: integer, format: int64}
Timestamp: {type: string, format: date-time}

Object:
  type: object
  properties:
    apiVersion: {type: string, description: The API group and version of the object.}
    kind: {type: string, description: The type of the object.}
    metadata: {$ref: ObjectMeta}

ObjectMeta:
  type: object
  description: Name, namespace, labels and server-managed metadata.
  properties:
    name: {type: string, description: "A lower-case DNS name, unique for the kind in its namespace."}
    generateName: {type: string, description: "The prefix of a server-generated name, for `kubectl create` only."}
    namespace: {type: string, description: The object's namespace. Its references resolve within it.}
    labels: {$ref: Labels}
    annotations: {$ref: Annotations}
    finalizers: {$ref: Strings, description: Controllers that must finish before the object is deleted.}
    ownerReferences: {$ref: OwnerReferences}
    uid: {$ref: ServerText}
    selfLink: {$ref: ServerText}
    resourceVersion: {$ref: ServerText}
    generation: {$ref: Int64, description: Counts the changes to the spec.}
    creationTimestamp: {$ref: ServerText, format: date-time}
    deletionTimestamp: {$ref: ServerText, format: date-time}
    deletionGracePeriodSeconds: {$ref: Int64, description: Set by the API server during a deletion.}
    managedFields:
      type: array
      items: {$ref: Opaque}
      description: The client that set each field. Server-side apply rejects it in a file.
ServerText: {type: string, description: Set by the API server; it appears in exports.}
Labels:
  type: object
  additionalProperties: {type: string, nullable: true}
  description: Keys and values that selectors match. Quote a value that looks like a number.
Annotations: {$ref: Labels, description: Arbitrary metadata for tools and users.}
OwnerReferences:
  type: array
  description: Objects whose deletion deletes this one.
  items:
    type: object
    required: [apiVersion, kind, name, uid]
    properties:
      apiVersion: {type: string, description: The owner's group and version.}
      kind: {type: string, description: The owner's kind.}
      name: {type: string, description: The owner's name.}
      uid: {type: string, description: "The owner's UID, which differs on every cluster."}
      controller: {type: boolean, description: Whether the owner manages this object.}
      blockOwnerDeletion: {type: boolean, description: Whether the owner's foreground deletion waits for this object.}

Status:
  type: object
  x-vzone-keys-only: true
  description: The state that the controller last observed. An apply does not write it.
Reported: {$ref: Any, description: Written by the controller.}

LocalRef:
  type: object
  properties:
    name: {type: string, default: "", description: An object in the same namespace.}
NamedRef:
  type: object
  required: [name]
  properties:
    name: {type: string, description: The object's name.}

LabelSelector:
  type: object
  properties:
    matchLabels: {$ref: StringMap, description: Labels that must all be present with these values.}
    matchExpressions:
      type: array
      description: Conditions that must all be true.
      items:
        type: object
        required: [key, operator]
        properties:
          key: {type: string, description: The label key that the condition tests.}
          operator: {type: string, description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."}
          values: {$ref: Strings, description: "Required for `In` and `NotIn`, and forbidden otherwise."}

Taints:
  type: array
  description: Taints for the nodes, which exclude pods that do not tolerate them.
  items:
    type: object
    required: [effect, key]
    properties:
      key: {type: string, description: The key that a toleration must match.}
      value: {type: string, description: The value that a toleration with the operator Equal must match.}
      effect: {type: string, description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."}
      timeAdded: {$ref: Timestamp, description: When the taint was set.}

Quantity:
  x-kubernetes-int-or-string: true
  pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$'
  x-vzone-form: a quantity, such as 2G or 8Gi
