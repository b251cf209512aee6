# The files that users keep for vzone.
Config:
  type: object
  required: [version]
  properties:
    version: {type: integer, enum: [1]}
    paths: {$ref: Strings}
    exclude: {$ref: Strings}
    rules: {type: object, additionalProperties: {}}
    crds: {$ref: Strings}
    inventory: {type: string}
    baseline: {type: string}
    strictCoverage: {type: boolean}
    machineControllerVersion: {type: string}
    openshiftVersion: {type: string}
    mceVersion: {type: string}
    capvVersion: {type: string}
    overrides:
      type: array
      items:
        type: object
        required: [paths]
        properties:
          paths: {$ref: Strings}
          openshiftVersion: {type: string}
          mceVersion: {type: string}
          capvVersion: {type: string}
          releaseName: {type: string}
          values: {$ref: Strings}
          set: {$ref: Strings}
          vars: {type: object, additionalProperties: {type: string}}
          varFiles: {$ref: Strings}
    repositories:
      type: array
      items:
        type: object
        required: [url, path]
        properties: {url: {type: string}, chart: {type: string}, revision: {type: string}, path: {type: string}}

Baseline:
  type: object
  required: [version]
  properties:
    version: {type: integer, enum: [1, 2]}
    findings:
      type: array
      items: {type: object, required: [id], properties: {id: {type: string}, root: {type: string}, note: {type: string}}}
