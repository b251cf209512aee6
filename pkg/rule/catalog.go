package rule

import (
	"reflect"
	"slices"
	"sync"

	"github.com/kubectl-vzone/vzone/pkg/model"
)

// Catalog is a set of families with their kinds and rules. It is immutable and safe for concurrent use.
type Catalog struct {
	Families []Family
	Rules    []*Rule
	Kinds    []*model.Kind

	rulesByName map[string]*Rule
	// impacts are the impact checks of the families, as rules without a name.
	impacts []*Rule
	// rulesByType caches the result of ListRulesForResource by reflect.Type.
	rulesByType sync.Map
}

// NewCatalog returns the catalog of families.
func NewCatalog(families ...Family) *Catalog {
	c := &Catalog{Families: families, rulesByName: map[string]*Rule{}}
	for _, family := range families {
		c.Rules = append(c.Rules, family.Rules...)
		c.Kinds = append(c.Kinds, family.Kinds...)
		for _, r := range family.Rules {
			c.rulesByName[r.Name] = r
		}
		for _, impact := range family.Impacts {
			c.impacts = append(c.impacts, &Rule{Check: impact})
		}
	}
	return c
}

// FindRule returns the rule named name, or nil.
func (c *Catalog) FindRule(name string) *Rule { return c.rulesByName[name] }

// ListRuleNames returns the names of c.Rules.
func (c *Catalog) ListRuleNames() []string {
	names := make([]string, len(c.Rules))
	for i, r := range c.Rules {
		names[i] = r.Name
	}
	return names
}

// ListRulesForResource returns the rules that apply to the type of resource, followed by the impact checks.
func (c *Catalog) ListRulesForResource(resource model.Resource) []*Rule {
	resourceType := reflect.TypeOf(resource)
	if cached, ok := c.rulesByType.Load(resourceType); ok {
		return cached.([]*Rule)
	}
	rules := slices.DeleteFunc(slices.Concat(c.Rules, c.impacts), func(r *Rule) bool {
		return r.Check.CanCheck == nil || !r.Check.CanCheck(resource)
	})
	c.rulesByType.Store(resourceType, rules)
	return rules
}
