apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.min <= self.max, message: min is above max}]
            properties:
              min: {type: integer, default: 1}
              max: {type: integer, default: 5}
              zone:
                type: string
                maxLength: 20
                x-kubernetes-validations: [{rule: self == oldSelf, message: zone is immutable}]
