package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-vzone/vzone/pkg/config"
	"github.com/kubectl-vzone/vzone/pkg/inventory"
	"github.com/kubectl-vzone/vzone/pkg/kinds/hive"
	"github.com/kubectl-vzone/vzone/pkg/report"
	"github.com/kubectl-vzone/vzone/pkg/vcenter"
	"github.com/kubectl-vzone/vzone/pkg/vfs"
)

type captureOptions struct {
	environment
	cluster                *clusterOptions
	inventoryPath          string
	credentialsSecretName  string
	certificatesSecretName string
	allowPartial           bool
}

func newInventoryCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "inventory",
		Short:   "Create an Inventory, which is a snapshot of vCenters",
		Example: "  kubectl vzone inventory capture --inventory inventory.yaml",
	}
	addSubcommands(cmd, newCaptureCommand(env))
	return cmd
}

func newCaptureCommand(env environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture [SERVER...]",
		Short: "Read vCenters into an Inventory",
		Long: `Reads the objects, host groups and tags of each vCenter, and writes nothing to it. The credentials come
from GOVC_USERNAME and GOVC_PASSWORD, or with --live from Hive's Secrets. SERVER defaults to GOVC_URL.
TLS certificates are verified, against GOVC_TLS_CA_CERTS if that is set.`,
		Example: `  kubectl vzone inventory capture --inventory inventory.yaml
  kubectl vzone inventory capture vc1.example.com vc2.example.com --inventory inventory.yaml
  kubectl vzone inventory capture --live -n prod --credentials-secret prod-creds --certificates-secret prod-certs`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	o := &captureOptions{
		environment: env,
		cluster:     addClusterFlags(cmd, "Read the credentials from Secrets in the cluster"),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.inventoryPath, "inventory", "",
		"The Inventory file to write or update (default: standard output)")
	flags.StringVar(&o.credentialsSecretName, "credentials-secret", "",
		"With --live, the Secret that contains the credentials")
	flags.StringVar(&o.certificatesSecretName, "certificates-secret", "",
		"With --live, the Secret that contains the CA certificates to trust")
	flags.BoolVar(&o.allowPartial, "allow-partial", false,
		"Accept an Inventory from an account that cannot read the whole vCenter")
	setRunFunc(cmd, o.runCapture)
	return cmd
}

func (o *captureOptions) runCapture(ctx context.Context, servers []string) error {
	connections, err := o.readConnections(ctx, servers)
	if err != nil {
		return err
	}
	oldInventory, err := o.readOldInventory()
	if err != nil {
		return err
	}
	newInventory, err := o.captureInventory(ctx, connections, o.allowPartial)
	if err != nil {
		return err
	}
	for _, vCenter := range newInventory.VCenters {
		objectCount := report.FormatCount(len(vCenter.Objects), "object")
		o.printDiagnostic("%s: %s, %d categories.", vCenter.Server, objectCount, len(vCenter.Categories))
	}
	for _, vCenter := range oldInventory.VCenters {
		if newInventory.FindVCenter(vCenter.Server) == nil {
			newInventory.VCenters = append(newInventory.VCenters, vCenter)
			newInventory.CaptureTime = oldInventory.CaptureTime
			o.printDiagnostic("%s: kept unchanged, so the Inventory keeps its capture time.", vCenter.Server)
		}
	}
	if o.inventoryPath != "" {
		return o.writeFiles(ctx, vfs.FileWrite{Name: o.inventoryPath, Data: []byte(newInventory.FormatYAML())})
	}
	_, err = io.WriteString(o.Out, newInventory.FormatYAML())
	return err
}

// readOldInventory reads the file of --inventory. It returns an empty Inventory if the file is missing or empty.
func (o *captureOptions) readOldInventory() (*inventory.Inventory, error) {
	if !vfs.HasContent(o.disk, o.inventoryPath) {
		return &inventory.Inventory{}, nil
	}
	oldInventory, err := config.ReadInventory(o.disk, o.inventoryPath)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s is left unchanged, because it is not a valid Inventory", err, o.inventoryPath)
	}
	return oldInventory, nil
}

// readConnections returns the connections for servers, from environment variables or, with --live, from Secrets.
func (o *captureOptions) readConnections(ctx context.Context, servers []string) ([]vcenter.Connection, error) {
	if err := o.cluster.validateFlags(); err != nil {
		return nil, err
	}
	switch {
	case o.cluster.isLive && o.credentialsSecretName != "":
		return o.readSecretConnections(ctx, servers)
	case o.cluster.isLive || o.credentialsSecretName != "" || o.certificatesSecretName != "":
		return nil, errors.New(
			"--live and --credentials-secret must be used together, and --certificates-secret requires both")
	}
	return vcenter.ReadEnvironmentConnections(servers)
}

func (o *captureOptions) readSecretConnections(ctx context.Context, servers []string) ([]vcenter.Connection, error) {
	client, namespace, err := o.cluster.newClient()
	if err != nil {
		return nil, err
	}
	credentialsSecret, err := client.GetSecret(ctx, namespace, o.credentialsSecretName)
	if err != nil {
		return nil, err
	}
	var caCertificates string
	if o.certificatesSecretName != "" {
		certificatesSecret, err := client.GetSecret(ctx, namespace, o.certificatesSecretName)
		if err != nil {
			return nil, err
		}
		caCertificates = hive.ReadCACertificates(certificatesSecret)
	}
	accounts, err := hive.ReadCredentials(credentialsSecret, servers)
	if err != nil {
		return nil, err
	}
	var connections []vcenter.Connection
	for _, account := range accounts {
		connection, err := vcenter.NewConnection(account.Server)
		if err != nil {
			return nil, err
		}
		connection.User = account.User
		connection.Password = account.Password
		connection.CACertificates = caCertificates
		connections = append(connections, connection)
	}
	return connections, nil
}

// captureInventory reads the vCenter of each of connections. On SIGINT or SIGTERM it logs out and returns an error.
func (e environment) captureInventory(
	ctx context.Context, connections []vcenter.Connection, allowPartial bool,
) (*inventory.Inventory, error) {
	ctx, stopSignals := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	var progressLine atomic.Value
	progressLine.Store("Logging in")
	stopProgress := e.startProgress(func() string { return progressLine.Load().(string) })
	defer stopProgress()
	result := &inventory.Inventory{CaptureTime: time.Now()}
	for _, connection := range connections {
		hostname := connection.URL.Hostname()
		if result.FindVCenter(connection.URL.Host) != nil {
			return nil, fmt.Errorf("server %s is specified twice", hostname)
		}
		vCenter, err := vcenter.CaptureInventory(ctx, connection, func(step string) {
			progressLine.Store("Reading " + hostname + ": " + step)
		})
		if errors.Is(err, vcenter.ErrIncompleteInventory) && allowPartial {
			e.printDiagnostic("warning: %v", err)
		} else if err != nil {
			return nil, err
		}
		result.VCenters = append(result.VCenters, vCenter)
	}
	return result, nil
}
