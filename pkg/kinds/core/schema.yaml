Secret:
  $ref: Object
  description: Contains vCenter credentials, certificates or an install-config.
  x-vzone-change: "Yes, unless `immutable` is true."
  properties:
    type: {type: string, default: Opaque, description: "The type of data; Hive uses `Opaque`.", x-vzone-change: "No."}
    immutable: {type: boolean, description: Prevents updates to the data.}
    data: {type: object, additionalProperties: {type: string, nullable: true}, description: Values in base64.}
    stringData:
      type: object
      additionalProperties: {type: string, nullable: true}
      description: Values as plain text. They take precedence over those in `data`.
Unchecked: {$ref: Opaque, description: Read only for the objects that it contains or generates.}
