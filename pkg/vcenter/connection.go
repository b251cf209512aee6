package vcenter

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/vmware/govmomi/session"
	"github.com/vmware/govmomi/vapi/rest"
	"github.com/vmware/govmomi/vim25"
	"github.com/vmware/govmomi/vim25/soap"
)

// Connection contains the address, credentials and TLS settings of one vCenter.
type Connection struct {
	URL            *url.URL
	User, Password string
	// CACertificates, in PEM format, are trusted in addition to the system roots. If it is empty, the files in
	// CAFiles replace the system roots.
	CACertificates, CAFiles string
	KnownHostsFile          string
	Insecure                bool
}

// NewConnection returns a Connection for server with the TLS settings from govc's environment variables. It returns
// an error if server contains a password.
func NewConnection(server string) (Connection, error) {
	connection, err := parseConnection(server)
	if connection.Password != "" {
		return Connection{}, errors.New("a server address must not contain a password; set GOVC_PASSWORD instead")
	}
	return connection, err
}

func parseConnection(server string) (Connection, error) {
	address, err := soap.ParseURL(server)
	if err != nil || address == nil || address.Hostname() == "" {
		// err is omitted because its text can contain the password.
		return Connection{}, errors.New("a vCenter's address is not a host name or URL")
	}
	connection := Connection{
		URL:            address,
		User:           address.User.Username(),
		CAFiles:        os.Getenv("GOVC_TLS_CA_CERTS"),
		KnownHostsFile: os.Getenv("GOVC_TLS_KNOWN_HOSTS"),
	}
	connection.Password, _ = address.User.Password()
	connection.Insecure, _ = strconv.ParseBool(os.Getenv("GOVC_INSECURE")) // an invalid value is false
	address.User = nil
	return connection, nil
}

// ReadEnvironmentConnections returns a Connection for each of servers, with the credentials from govc's environment
// variables. If servers is empty, it uses GOVC_URL.
func ReadEnvironmentConnections(servers []string) (connections []Connection, err error) {
	parseServer := NewConnection
	if len(servers) == 0 {
		parseServer = parseConnection // GOVC_URL may contain a password
		servers = []string{os.Getenv("GOVC_URL")}
		if servers[0] == "" {
			return nil, errors.New("specify a vCenter, or set GOVC_URL")
		}
	}
	for _, server := range servers {
		connection, err := parseServer(server)
		if err != nil {
			return nil, err
		}
		connection.User = cmp.Or(os.Getenv("GOVC_USERNAME"), connection.User)
		connection.Password = cmp.Or(os.Getenv("GOVC_PASSWORD"), connection.Password)
		if connection.User == "" || connection.Password == "" {
			return nil, errors.New("set GOVC_USERNAME and GOVC_PASSWORD")
		}
		connections = append(connections, connection)
	}
	return connections, nil
}

const (
	responseTimeout = 5 * time.Minute
	logoutTimeout   = 10 * time.Second
)

func (c Connection) newSOAPClient() (*soap.Client, error) {
	client := soap.NewClient(c.URL, c.Insecure)
	transport := client.DefaultTransport()
	client.Timeout = responseTimeout
	transport.MaxIdleConnsPerHost = maxConcurrentReads
	if c.CACertificates != "" {
		pool, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig.RootCAs = pool
		if !pool.AppendCertsFromPEM([]byte(c.CACertificates)) {
			return nil, errors.New("the certificates Secret contains no certificate")
		}
	} else if c.CAFiles != "" {
		if err := client.SetRootCAs(c.CAFiles); err != nil {
			return nil, fmt.Errorf("GOVC_TLS_CA_CERTS: %w", err)
		}
	}
	return client, client.LoadThumbprints(c.KnownHostsFile)
}

// runInSession calls callback with clients that are logged in to the SOAP and REST APIs. It logs out even if callback
// fails or ctx is canceled.
func (c Connection) runInSession(ctx context.Context, callback func(*vim25.Client, *rest.Client) error) error {
	client, err := c.newSOAPClient()
	if err != nil {
		return err
	}
	vimClient, err := vim25.NewClient(ctx, client)
	if err != nil && soap.IsCertificateUntrusted(err) {
		return fmt.Errorf("%w; set GOVC_TLS_CA_CERTS to the path of its CA certificate", err)
	} else if err != nil {
		return err
	}
	logOut := func(endSession func(context.Context) error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), logoutTimeout)
		defer cancel()
		_ = endSession(ctx) // if logout fails, the session expires
	}
	user := url.UserPassword(c.User, c.Password)
	sessions := session.NewManager(vimClient)
	restClient := rest.NewClient(vimClient)
	if err := sessions.Login(ctx, user); err != nil {
		return fmt.Errorf("the login failed: %w", err)
	}
	defer logOut(sessions.Logout)
	if err := restClient.Login(ctx, user); err != nil {
		return fmt.Errorf("the login to the tag service failed: %w", err)
	}
	defer logOut(restClient.Logout)
	return callback(vimClient, restClient)
}
