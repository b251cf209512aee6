package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kubectl-vzone/vzone/pkg/vsphere"
	"github.com/kubectl-vzone/vzone/pkg/zones"
)

// formatMachineSize returns the size of one machine of set, as a suffix for the replica count.
func formatMachineSize(set vsphere.MachineSet) string {
	if set.Size == (vsphere.Size{}) {
		return " of the default size"
	}
	cpus, memory, disk := formatSizeParts(set.Size)
	if set.HasDefaultOSDisk && set.DiskGiB > 0 {
		disk = fmt.Sprintf("default disk plus %d GiB", set.DiskGiB)
	}
	return " × " + cpus + ", " + memory + ", " + disk
}

// formatSizeParts returns each part of size with its unit. A part that is 0 is not set, and is shown as the default.
func formatSizeParts(size vsphere.Size) (cpus, memory, disk string) {
	cpus, memory, disk = "default CPUs", "default memory", "default disk"
	if size.CPUs != 0 {
		cpus = fmt.Sprintf("%d CPUs", size.CPUs)
	}
	if size.MemoryMiB != 0 {
		memory = size.FormatMemoryGiB() + " GiB memory"
	}
	if size.DiskGiB != 0 {
		disk = fmt.Sprintf("%d GiB disk", size.DiskGiB)
	}
	return cpus, memory, disk
}

// formatSizeCell returns the table cell for replicas machines of amount each.
func formatSizeCell(replicas, amount int64, omitsDefaults bool) string {
	if amount == 0 {
		return "default"
	}
	total := replicas * amount
	return markLowerBound(strconv.FormatInt(total, 10), total, omitsDefaults)
}

// markLowerBound prefixes text, which describes amount, with "at least" if amount is a partial sum.
func markLowerBound(text string, amount int64, omitsDefaults bool) string {
	if omitsDefaults && amount != 0 {
		return "at least " + text
	}
	return text
}

func describeTotal(total zones.Total) string {
	hasMachines := total.WorkerCount != 0 || total.ControlPlaneCount != 0
	switch {
	case total.IsIncomplete && hasMachines:
		return "unknown machines, and " + strings.TrimPrefix(describeKnownMachines(total), "0 workers and ")
	case total.IsIncomplete:
		return "an unknown number of machines"
	case hasMachines:
		return describeKnownMachines(total)
	}
	return "0 workers"
}

func describeKnownMachines(total zones.Total) string {
	counts := FormatCount(int(total.WorkerCount), "worker")
	if total.ControlPlaneCount > 0 {
		counts += " and " + FormatCount(int(total.ControlPlaneCount), "control plane node")
	}
	cpus, memory, disk := formatSizeParts(total.Size)
	return fmt.Sprintf("%s: %s, %s, %s", counts,
		markLowerBound(cpus, total.CPUs, total.DefaultCounts.CPU > 0),
		markLowerBound(memory, total.MemoryMiB, total.DefaultCounts.Memory > 0),
		markLowerBound(disk, total.DiskGiB, total.DefaultCounts.Disk > 0))
}
