// Package vcenter uses govmomi to capture an Inventory from a vCenter, and to simulate the tag service of a vCenter
// from an Inventory.
package vcenter

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/simulator/vpx"
	"github.com/vmware/govmomi/vapi/rest"
	vapi "github.com/vmware/govmomi/vapi/simulator"
	"github.com/vmware/govmomi/vapi/tags"
	"github.com/vmware/govmomi/vim25"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/soap"
	"github.com/vmware/govmomi/vim25/types"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
)

// Simulator runs vcsim's tag service in process, without a listening port. Each tag and attachment of the Inventory
// is loaded on first use, so the cost depends on the size of the change, not of the vCenter. Like vcsim, it does not
// enforce the cardinality or associable types of a category.
type Simulator struct {
	// Handler is the service, which the methods call through govmomi's client.
	Handler http.Handler
	// Err is the error of the first call that failed.
	Err error

	ctx    context.Context
	client *tags.Manager

	categoryIDs map[*inventory.Category]string
	tagIDs      map[*inventory.Tag]string
	tags        map[string]*inventory.Tag
	refs        map[*inventory.Object]types.ManagedObjectReference
	objects     map[types.ManagedObjectReference]*inventory.Object
	// The Inventory's attachments have been loaded for these tags and objects.
	loadedTags    map[*inventory.Tag]bool
	loadedObjects map[*inventory.Object]bool
	// HasTag does not request deleted tags, because vcsim writes each such request to the standard logger.
	deletedTags       map[*inventory.Tag]bool
	deletedCategories map[*inventory.Category]bool
}

// handlerTransport is an http.RoundTripper that calls a handler directly.
type handlerTransport struct{ http.Handler }

func (t handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body == nil {
		request = request.Clone(request.Context())
		request.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	t.ServeHTTP(recorder, request)
	response := recorder.Result()
	response.Request = request
	return response, nil
}

// NewSimulator returns an empty Simulator. It does not need to be closed.
func NewSimulator(ctx context.Context) *Simulator {
	address := &url.URL{Scheme: "https", Host: "vcsim.invalid", Path: vim25.Path}
	// Create only the managed objects that the tag service needs. The others account for most of the startup time.
	content := types.ServiceContent{
		RootFolder:        vpx.ServiceContent.RootFolder,
		PropertyCollector: vpx.ServiceContent.PropertyCollector,
		SessionManager:    vpx.ServiceContent.SessionManager,
		Setting:           vpx.ServiceContent.Setting,
	}
	service, _ := simulator.NewServiceInstance(simulator.NewContext(), content, vpx.RootFolder)
	s := &Simulator{
		ctx:               ctx,
		categoryIDs:       map[*inventory.Category]string{},
		tagIDs:            map[*inventory.Tag]string{},
		tags:              map[string]*inventory.Tag{},
		refs:              map[*inventory.Object]types.ManagedObjectReference{},
		objects:           map[types.ManagedObjectReference]*inventory.Object{},
		loadedTags:        map[*inventory.Tag]bool{},
		loadedObjects:     map[*inventory.Object]bool{},
		deletedTags:       map[*inventory.Tag]bool{},
		deletedCategories: map[*inventory.Category]bool{},
	}
	_, s.Handler = vapi.New(address, service.Map)
	client := rest.NewClient(&vim25.Client{Client: soap.NewClient(address, false)})
	client.Transport = handlerTransport{s.Handler}
	s.client = tags.NewManager(client)
	s.Err = client.Login(ctx, simulator.DefaultLogin)
	return s
}

func (s *Simulator) recordError(err error) { s.Err = cmp.Or(s.Err, err) }

// GetReference returns the managed object reference that represents o in the simulator.
func (s *Simulator) GetReference(o *inventory.Object) types.ManagedObjectReference {
	ref, exists := s.refs[o]
	if !exists {
		ref = types.ManagedObjectReference{Type: string(o.Type), Value: "object-" + strconv.Itoa(len(s.refs))}
		s.refs[o] = ref
		s.objects[ref] = o
	}
	return ref
}

// GetCategoryID returns the ID of c in the simulator, and loads c on first use.
func (s *Simulator) GetCategoryID(c *inventory.Category) string {
	if s.categoryIDs[c] == "" {
		id, err := s.client.CreateCategory(s.ctx, &tags.Category{
			CategoryID: c.ID, Name: c.Name, Cardinality: c.GetCardinality(), AssociableTypes: c.AssociableTypes,
		})
		s.categoryIDs[c] = id
		s.recordError(err)
	}
	return s.categoryIDs[c]
}

// getValidTagID returns t.ID, or "" if vcsim would reject it or it is not URL-safe. vcsim then generates an ID.
func getValidTagID(t *inventory.Tag) string {
	if strings.HasPrefix(t.ID, inventory.TagIDPrefix) && url.PathEscape(t.ID) == t.ID {
		return t.ID
	}
	return ""
}

func (s *Simulator) createServiceTag(t *inventory.Tag) error {
	spec := &tags.Tag{TagID: getValidTagID(t), Name: t.Name, CategoryID: s.GetCategoryID(t.Category)}
	id, err := s.client.CreateTag(s.ctx, spec)
	if err == nil {
		s.tagIDs[t] = id
		s.tags[id] = t
	}
	return err
}

// loadTag returns the ID of t in the simulator, and creates t there on first use.
func (s *Simulator) loadTag(t *inventory.Tag) string {
	if s.tagIDs[t] == "" {
		s.recordError(s.createServiceTag(t))
	}
	return s.tagIDs[t]
}

// HasTag reports whether t, a tag from the Inventory or from CreateTag, has not been deleted.
func (s *Simulator) HasTag(t *inventory.Tag) bool {
	if s.deletedTags[t] || s.deletedCategories[t.Category] {
		return false
	}
	_, err := s.client.GetTag(s.ctx, s.loadTag(t))
	if !rest.IsStatusError(err, http.StatusNotFound) {
		s.recordError(err)
	}
	return err == nil
}

// CreateTag creates and returns a tag in category, or returns nil if category already has a tag with that name.
func (s *Simulator) CreateTag(v *inventory.VCenter, category *inventory.Category, name string) *inventory.Tag {
	if existingTag := v.FindTag(category, name); existingTag != nil {
		s.loadTag(existingTag)
	}
	t := &inventory.Tag{Name: name, Category: category}
	if err := s.createServiceTag(t); err != nil {
		if !strings.Contains(err.Error(), "already_exists") {
			s.recordError(err)
		}
		return nil
	}
	return t
}

// DeleteTag deletes t, which detaches it from all objects.
func (s *Simulator) DeleteTag(t *inventory.Tag) {
	s.recordError(s.client.DeleteTag(s.ctx, &tags.Tag{ID: s.loadTag(t)}))
	s.deletedTags[t] = true
	s.loadedTags[t] = true
}

// DeleteCategory deletes c and its tags.
func (s *Simulator) DeleteCategory(c *inventory.Category) {
	for _, t := range c.Tags {
		s.loadTag(t)
		s.loadedTags[t] = true
	}
	s.recordError(s.client.DeleteCategory(s.ctx, &tags.Category{ID: s.GetCategoryID(c)}))
	s.deletedCategories[c] = true
}

// AttachTag attaches t to o.
func (s *Simulator) AttachTag(t *inventory.Tag, o *inventory.Object) {
	s.recordError(s.client.AttachTag(s.ctx, s.loadTag(t), s.GetReference(o)))
}

// DetachTag detaches t from o.
func (s *Simulator) DetachTag(t *inventory.Tag, o *inventory.Object) {
	s.loadAttachments(o)
	s.recordError(s.client.DetachTag(s.ctx, s.loadTag(t), s.GetReference(o)))
}

func (s *Simulator) loadAttachments(o *inventory.Object) {
	for _, t := range o.Tags {
		if !s.loadedObjects[o] && !s.loadedTags[t] {
			s.AttachTag(t, o)
		}
	}
	s.loadedObjects[o] = true
}

// ListAttachedTags returns the tags attached to o, sorted by category and name.
func (s *Simulator) ListAttachedTags(o *inventory.Object) (attachedTags []*inventory.Tag) {
	s.loadAttachments(o)
	ids, err := s.client.ListAttachedTags(s.ctx, s.GetReference(o))
	s.recordError(err)
	for _, id := range ids {
		attachedTags = append(attachedTags, s.tags[id])
	}
	slices.SortFunc(attachedTags, func(a, b *inventory.Tag) int { return strings.Compare(a.String(), b.String()) })
	return attachedTags
}

// ListAttachedObjects returns the objects with an inventory path that t is attached to, sorted by path.
func (s *Simulator) ListAttachedObjects(t *inventory.Tag) (attachedObjects []*inventory.Object) {
	var unloadedRefs []mo.Reference
	for _, o := range t.AttachedObjects {
		if !s.loadedTags[t] && !s.loadedObjects[o] {
			unloadedRefs = append(unloadedRefs, s.GetReference(o))
		}
	}
	s.loadedTags[t] = true
	if len(unloadedRefs) > 0 {
		s.recordError(s.client.AttachTagToMultipleObjects(s.ctx, s.loadTag(t), unloadedRefs))
	}
	refs, err := s.client.ListAttachedObjects(s.ctx, s.loadTag(t))
	s.recordError(err)
	for _, ref := range refs {
		attachedObjects = append(attachedObjects, s.objects[ref.Reference()])
	}
	slices.SortFunc(attachedObjects, func(a, b *inventory.Object) int { return strings.Compare(a.Path, b.Path) })
	return attachedObjects
}
