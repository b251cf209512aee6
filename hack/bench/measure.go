package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// measurementTimeout is the time after which no further run of a cell starts.
	measurementTimeout = time.Minute
	// scaleFactor is the ratio of the two input sizes whose durations are compared.
	scaleFactor = 10
)

// measureCell returns the table cell for clusterCount. It alternates the two commands, so that system load affects
// both equally. If -clusters includes clusterCount/scaleFactor, the cell also has the slowdown relative to that size.
func (b benchmark) measureCell(clusterCount int) string {
	directory := ensureInputs(b.command+" "+b.baselineCommand, clusterCount)
	runCount := *maxRunCount
	if clusterCount == 1 {
		runCount *= 5
	}
	smallClusterCount := clusterCount / scaleFactor
	hasSmallInput := slices.Contains(strings.Split(*clusterCounts, ","), strconv.Itoa(smallClusterCount))
	var durations, baselineRatios, scalingRatios []float64
	deadline := time.Now().Add(measurementTimeout)
	for range runCount {
		seconds := timeCommand(directory, b.command)
		durations = append(durations, seconds)
		baselineRatios = append(baselineRatios, seconds/timeCommand(directory, b.baselineCommand))
		if hasSmallInput {
			scalingRatios = append(scalingRatios, seconds/measureMeanSeconds(b.command, smallClusterCount))
		}
		if time.Now().After(deadline) {
			break
		}
	}
	cell := fmt.Sprintf("**%.2f**, %.0f ms, %d MiB",
		computeMedian(baselineRatios), 1000*computeMedian(durations), measurePeakMemory(directory, b.command))
	if hasSmallInput {
		cell += fmt.Sprintf(", ×%.1f", computeMedian(scalingRatios))
	}
	return cell
}

// measureMeanSeconds averages scaleFactor runs of command. Together they last as long as one run on the large input,
// so system load affects both equally.
func measureMeanSeconds(command string, clusterCount int) float64 {
	directory := ensureInputs(command, clusterCount)
	totalSeconds := 0.0
	for range scaleFactor {
		totalSeconds += timeCommand(directory, command)
	}
	return totalSeconds / scaleFactor
}

// timeCommand runs command in directory. Exit status 1 means findings, and is not an error.
func timeCommand(directory, command string) (seconds float64) {
	args := strings.Fields(command)
	if strings.Contains(command, ";") {
		args = []string{"sh", "-c", command}
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = directory
	startTime := time.Now()
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		log.Fatalf("%s: %v", command, err)
	}
	return time.Since(startTime).Seconds()
}

// measurePeakMemory uses GNU time, because a direct child would inherit the peak RSS of this process.
func measurePeakMemory(directory, command string) (mebibytes int) {
	timeCommand(directory, "time -q -f %M -o memory "+command)
	text, err := os.ReadFile(filepath.Join(directory, "memory"))
	exitOnError(err)
	kibibytes, err := strconv.Atoi(strings.TrimSpace(string(text)))
	exitOnError(err)
	return kibibytes >> 10
}

func computeMedian(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
