// Command bench times the built programs on generated repositories, and prints the tables of docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	randomSeed    = flag.Int("seed", 7, "the random seed of the generated fleets")
	clusterCounts = flag.String("clusters", "1,2000,20000", "the comma-separated cluster counts to measure")
	maxRunCount   = flag.Int("runs", 9, "the maximum runs of a command within a minute; times 5 for one cluster")
	titlePattern  = flag.String("only", "", "measure only the rows whose title matches this regular expression")
	crdDirectory  = flag.String("crds", "", "a directory of CRDs for kubeconform's schemas (default: built-in)")
	profilePath   = flag.String("profile", "", "write a CPU profile for PGO to this file instead of measuring")
	workDirectory = flag.String("work", "", "keep the generated inputs in this directory")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if *workDirectory == "" {
		directory, err := os.MkdirTemp("", "vzone-bench")
		exitOnError(err)
		defer func() { exitOnError(os.RemoveAll(directory)) }()
		*workDirectory = directory
	}
	if *profilePath != "" {
		writeProfile()
		return
	}
	writeSchemas()
	for _, table := range benchmarkTables {
		printTable(table)
	}
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// printTable measures the benchmarks of table that -only selects, and prints them as Markdown.
func printTable(table benchmarkTable) {
	columns := strings.Split(*clusterCounts, ",")
	separator := strings.Repeat(" --- |", len(columns)+1)
	fmt.Printf("\n| %s | %s |\n|%s\n", table.heading, strings.Join(columns, " | "), separator)
	for _, b := range table.benchmarks {
		if !regexp.MustCompile(*titlePattern).MatchString(b.title) {
			continue
		}
		fmt.Printf("| %s |", b.title)
		for _, column := range columns {
			clusterCount, err := strconv.Atoi(column)
			exitOnError(err)
			fmt.Printf(" %s |", b.measureCell(clusterCount))
		}
		fmt.Println()
	}
}

// writeSchemas writes the JSON Schemas that kubeconform reads.
func writeSchemas() {
	for _, kind := range []string{"clusterdeployment", "machinepool"} {
		args := []string{"schema", kind}
		if *crdDirectory != "" {
			args = append(args, "--crd", *crdDirectory)
		}
		output, err := exec.Command("kubectl-vzone", args...).Output()
		exitOnError(err)
		fileSet{kind + ".json": string(output)}.writeFiles(filepath.Join(*workDirectory, "schemas"))
	}
}

// ensureInputs generates the missing inputs that command names, and returns the directory that contains them.
func ensureInputs(command string, clusterCount int) string {
	directory := filepath.Join(*workDirectory, strconv.Itoa(clusterCount))
	exitOnError(os.MkdirAll(directory, 0o755))
	for name, generateInput := range generators {
		if !regexp.MustCompile(` ` + name + `\b`).MatchString(command) {
			continue
		}
		inputDirectory := filepath.Join(directory, name)
		if _, err := os.Stat(inputDirectory); err != nil {
			generateInput(clusterCount).writeFiles(inputDirectory)
			// Each input is a repository of its own, because an edit is verified against the whole repository.
			exitOnError(os.MkdirAll(filepath.Join(inputDirectory, ".git"), 0o755))
		}
	}
	return directory
}
