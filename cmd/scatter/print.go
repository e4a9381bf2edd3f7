package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/scatter/scatter/internal/diag"
)

func printDiagnostics(cmd *cobra.Command, list diag.List) {
	for _, d := range list {
		fmt.Fprintln(cmd.ErrOrStderr(), d.Error())
	}
}

// printResult prints result as JSON under --json, and calls summary otherwise.
func printResult(cmd *cobra.Command, result any, summary func(io.Writer)) error {
	if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON {
		summary(cmd.OutOrStdout())
		return nil
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
