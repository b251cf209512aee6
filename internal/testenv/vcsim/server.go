// Package vcsim serves a simulated vCenter on loopback, for tests.
package vcsim

import (
	"bytes"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/simulator/vpx"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/types"

	"github.com/kubectl-vzone/vzone/internal/testenv"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/vcenter"
)

// The credentials that a Server accepts.
const (
	User     = "reader@vsphere.local"
	Password = "vcsim-s3cret"
)

// Server is a simulated vCenter on loopback, over TLS.
type Server struct {
	*httptest.Server
	mutex sync.Mutex
	// calls has the method of each SOAP call, and the verb and path of each REST call.
	calls []string
	// Intercept, if set, returns true if it has responded to call instead of the simulator.
	Intercept func(w http.ResponseWriter, call, body string) bool
}

var soapMethodPattern = regexp.MustCompile(`<Body><(\w+)`)

// StartServer serves vCenter until the end of the test.
func StartServer(t *testing.T, vCenter *inventory.VCenter) *Server {
	t.Helper()
	service := simulator.New(simulator.NewServiceInstance(simulator.NewContext(), vpx.ServiceContent, vpx.RootFolder))
	service.Listen = &url.URL{Scheme: "https", Host: "vcsim.invalid", User: url.UserPassword(User, Password)}
	service.RegisterSDK(service.Context.Map)
	tagSimulator := vcenter.NewSimulator(t.Context())
	service.Handle("/rest/", tagSimulator.Handler)
	seedObjects(service.Context.Map, tagSimulator, vCenter)
	for _, category := range vCenter.Categories {
		tagSimulator.GetCategoryID(category)
		for _, tag := range category.Tags {
			tagSimulator.ListAttachedObjects(tag)
			for range tag.PathlessObjectCount {
				tagSimulator.AttachTag(tag, &inventory.Object{Type: "com.vmware.content.library.Item"})
			}
		}
	}
	require.NoError(t, tagSimulator.Err)

	s := &Server{}
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		call := r.Method + " " + r.URL.RequestURI()
		if method := soapMethodPattern.FindSubmatch(body); method != nil {
			call = string(method[1])
		}
		s.mutex.Lock()
		s.calls = append(s.calls, call)
		s.mutex.Unlock()
		if s.Intercept == nil || !s.Intercept(w, call, string(body)) {
			service.ServeMux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// ListCalls returns the calls that s has received.
func (s *Server) ListCalls() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.calls)
}

// GetCACertificate returns the certificate of s in PEM format.
func (s *Server) GetCACertificate() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}))
}

// NewEnv returns an environment with files, and sets the GOVC_* variables of the process to connect to s.
// The test cannot be parallel.
func (s *Server) NewEnv(t *testing.T, files testenv.Files) *testenv.Env {
	t.Helper()
	env := testenv.New(t, files)
	env.WriteFiles(testenv.Files{"ca.pem": s.GetCACertificate()})
	t.Setenv("GOVC_URL", s.URL)
	t.Setenv("GOVC_USERNAME", User)
	t.Setenv("GOVC_PASSWORD", Password)
	t.Setenv("GOVC_TLS_CA_CERTS", env.GetPath("ca.pem"))
	t.Setenv("GOVC_TLS_KNOWN_HOSTS", "")
	t.Setenv("GOVC_INSECURE", "")
	return env
}

// seedObjects inserts structs into registry directly, which is a thousand times faster than the API.
func seedObjects(registry *simulator.Registry, tagSimulator *vcenter.Simulator, vCenter *inventory.VCenter) {
	getReference := func(o *inventory.Object) types.ManagedObjectReference {
		if o == vCenter.Root {
			return vpx.RootFolder.Self
		}
		return tagSimulator.GetReference(o)
	}
	listChildren := func(o *inventory.Object, childTypes ...inventory.Type) (refs []types.ManagedObjectReference) {
		for _, child := range o.Children {
			if len(childTypes) == 0 || slices.Contains(childTypes, child.Type) {
				refs = append(refs, getReference(child))
			}
		}
		return refs
	}
	registry.Get(getReference(vCenter.Root)).(*simulator.Folder).ChildEntity = listChildren(vCenter.Root)
	for _, o := range vCenter.Objects {
		getChild := func(name string) types.ManagedObjectReference {
			return getReference(vCenter.GetObject(o.Path + "/" + name))
		}
		var entity mo.Entity
		switch o.Type {
		case inventory.Datacenter:
			entity = &mo.Datacenter{
				VmFolder:        getChild("vm"),
				HostFolder:      getChild("host"),
				DatastoreFolder: getChild("datastore"),
				NetworkFolder:   getChild("network"),
			}
		case inventory.Folder:
			entity = &mo.Folder{ChildEntity: listChildren(o)}
		case inventory.StoragePod:
			entity = &mo.StoragePod{ChildEntity: listChildren(o)}
		case inventory.Cluster:
			config := &types.ClusterConfigInfoEx{}
			for name, hosts := range o.HostGroups {
				config.Group = append(config.Group,
					&types.ClusterHostGroup{
						Name: name,
						Host: listChildren(&inventory.Object{Children: hosts}),
					})
			}
			entity = &mo.ClusterComputeResource{
				Host:            listChildren(o, inventory.Host),
				ResourcePool:    new(getChild("Resources")),
				ConfigurationEx: config,
			}
		case inventory.Host:
			entity = &mo.HostSystem{}
		case inventory.ResourcePool:
			entity = &mo.ResourcePool{ResourcePool: listChildren(o)}
		case inventory.VApp:
			entity = &mo.VirtualApp{
				Vm:           listChildren(o),
				ParentFolder: new(getReference(o.Parent)),
			}
		case inventory.VM:
			entity = &mo.VirtualMachine{Config: &types.VirtualMachineConfigInfo{Template: o.IsTemplate}}
		case inventory.Datastore:
			entity = &mo.Datastore{}
		case "Network":
			entity = &mo.Network{Name: o.GetName()}
		default:
			entity = &mo.DistributedVirtualPortgroup{Name: o.GetName()}
		}
		managedEntity := entity.Entity()
		managedEntity.Self = getReference(o)
		managedEntity.Name = o.GetName()
		managedEntity.Parent = new(getReference(o.Parent))
		if vm, ok := entity.(*mo.VirtualMachine); ok && o.Parent.Type == inventory.VApp {
			vm.ParentVApp = managedEntity.Parent
			managedEntity.Parent = nil
		}
		registry.Put(entity)
	}
}
