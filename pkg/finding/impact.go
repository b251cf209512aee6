package finding

// Effect is what a change does to machines.
type Effect uint8

// The effects, most severe first.
const (
	EffectDestroy Effect = iota
	EffectBlock
	EffectDelete
	EffectReplace
	// EffectUpgrade updates a cluster to another release.
	EffectUpgrade
	EffectResize
	EffectCreate
	EffectRetag
	// EffectNewMachinesOnly applies only to machines that are created after the change.
	EffectNewMachinesOnly
)

func (e Effect) String() string {
	return [...]string{"destroy", "jam", "delete", "replace", "upgrade", "resize", "create", "retag", "later"}[e]
}

// MarshalText returns the name of e.
func (e Effect) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// Impact is one consequence of a change that is accepted.
type Impact struct {
	Subject
	Effect  Effect `json:"effect"`
	Message string `json:"message"`
	// Cluster is the display name of the object's cluster, or "".
	Cluster string `json:"cluster,omitempty"`
	// HasNoMachines is set if the object has 0 replicas.
	HasNoMachines bool `json:"-"`
}

// IsDestructive reports whether i destroys a cluster, or deletes or replaces machines.
func (i Impact) IsDestructive() bool {
	return !i.HasNoMachines && (i.Effect == EffectDestroy || i.Effect == EffectDelete || i.Effect == EffectReplace)
}
