package vcenter

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/vmware/govmomi/object"
	"github.com/vmware/govmomi/session"
	"github.com/vmware/govmomi/vapi/rest"
	"github.com/vmware/govmomi/vapi/tags"
	"github.com/vmware/govmomi/view"
	"github.com/vmware/govmomi/vim25"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/types"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
)

// ErrIncompleteInventory is returned if the account cannot read the root folder, so the Inventory may be incomplete.
var ErrIncompleteInventory = errors.New("the account cannot read the root folder of the vCenter, so damage to objects " +
	"that it cannot read would not be reported; grant it the Read-only role on the root folder, with propagation")

// CaptureInventory reads the objects and tags of a vCenter without modifying it, and calls progress for each step. If
// the error is ErrPartialView, it also returns the objects that the account can read.
func CaptureInventory(
	ctx context.Context, connection Connection, progress func(step string),
) (*inventory.VCenter, error) {
	c := capture{progress: progress}
	err := connection.runInSession(ctx, func(vimClient *vim25.Client, restClient *rest.Client) error {
		progress("objects")
		if err := c.readObjects(ctx, vimClient, connection.URL.Host); err != nil {
			return err
		}
		if err := c.readTags(ctx, tags.NewManager(restClient)); err != nil {
			return err
		}
		return checkRootAccess(ctx, vimClient)
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", connection.URL.Host, err)
	}
	return c.VCenter, err
}

func checkRootAccess(ctx context.Context, vimClient *vim25.Client) error {
	userSession, err := session.NewManager(vimClient).UserSession(ctx)
	if err != nil || userSession == nil {
		return errors.Join(errors.New("the session has ended"), err)
	}
	granted, err := object.NewAuthorizationManager(vimClient).
		HasPrivilegeOnEntity(ctx, vimClient.ServiceContent.RootFolder, userSession.Key, []string{"System.Read"})
	if err == nil && (len(granted) == 0 || !granted[0]) {
		return ErrIncompleteInventory
	}
	return err
}

type capture struct {
	*inventory.VCenter
	progress func(step string)
	entities map[types.ManagedObjectReference]*entity
}

// entity is an object as vCenter reports it.
type entity struct {
	inventory.Object
	name   string
	parent types.ManagedObjectReference
	groups []types.BaseClusterGroupInfo
}

// retrievals run in this order, and a later parent overrides an earlier one, because the Finder lists a vApp in its
// VM folder.
var retrievals = []struct {
	objectType inventory.Type
	properties []string
}{
	{"ManagedEntity", []string{"name", "parent"}},
	{inventory.VM, []string{"config.template", "parentVApp"}},
	{inventory.VApp, []string{"parentFolder"}},
	{inventory.Cluster, []string{"configurationEx"}},
}

func (c *capture) readObjects(ctx context.Context, vimClient *vim25.Client, server string) error {
	// A view is destroyed when its session ends.
	containerView, err := view.NewManager(vimClient).
		CreateContainerView(ctx, vimClient.ServiceContent.RootFolder, nil, true)
	if err != nil {
		return err
	}
	c.entities = map[types.ManagedObjectReference]*entity{
		vimClient.ServiceContent.RootFolder: {Object: inventory.Object{Path: "/"}},
	}
	for _, retrieval := range retrievals {
		var contents []types.ObjectContent
		err := containerView.Retrieve(ctx, []string{string(retrieval.objectType)}, retrieval.properties, &contents)
		if err != nil {
			return err
		}
		for _, content := range contents {
			c.updateEntity(content)
		}
	}
	var objects []*inventory.Object
	for _, e := range c.entities {
		if len(c.resolvePath(e)) > 1 {
			objects = append(objects, &e.Object)
		}
	}
	c.VCenter = inventory.NewVCenter(server, objects)
	for ref, e := range c.entities {
		for _, group := range e.groups {
			if hosts, ok := group.(*types.ClusterHostGroup); ok && c.findObject(ref) != nil {
				members, _ := resolveObjects(c, hosts.Host)
				c.findObject(ref).AddHostGroup(hosts.Name, members)
			}
		}
	}
	return nil
}

func (c *capture) updateEntity(content types.ObjectContent) {
	e := c.entities[content.Obj]
	if e == nil {
		e = &entity{Type: inventory.Type(content.Obj.Type)}
		c.entities[content.Obj] = e
	}
	for _, property := range content.PropSet {
		switch value := property.Val.(type) {
		case string:
			e.name = value
		case bool:
			e.IsTemplate = value
		case types.ManagedObjectReference:
			e.parent = value
		case types.ClusterConfigInfoEx:
			e.groups = value.Group
		}
	}
}

// resolvePath sets and returns the path of e. It returns "" if e or one of its ancestors was not retrieved.
func (c *capture) resolvePath(e *entity) string {
	if parent := c.entities[e.parent]; e.Path == "" && e.name != "" && parent != nil {
		e.parent = types.ManagedObjectReference{} // prevents infinite recursion on a cycle
		if parentPath := c.resolvePath(parent); parentPath != "" {
			e.Path = path.Join(parentPath, e.name)
		}
	}
	return e.Path
}

func (c *capture) findObject(ref types.ManagedObjectReference) *inventory.Object {
	if e := c.entities[types.ManagedObjectReference{Type: ref.Type, Value: ref.Value}]; e != nil {
		return c.GetObject(e.Path)
	}
	return nil
}

// resolveObjects returns the objects that refs identify, and the number of refs that have no inventory path.
func resolveObjects[Ref mo.Reference](c *capture, refs []Ref) (objects []*inventory.Object, pathlessCount int) {
	for _, ref := range refs {
		if o := c.findObject(ref.Reference()); o != nil {
			objects = append(objects, o)
		}
	}
	return objects, len(refs) - len(objects)
}
