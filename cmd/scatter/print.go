package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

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

// failure prints err. Under --json it also prints every diagnostic as the command's one object.
// printed are those that are already on standard error.
func failure(cmd *cobra.Command, printed diag.List, err error) error {
	if errors.As(err, new(usageError)) || errors.Is(err, context.Canceled) {
		return err
	}
	var problems diag.List
	if !errors.Is(err, errReported) {
		problems.Add(diag.Pos{File: "scatter"}, err)
		printDiagnostics(cmd, problems)
	}
	result := map[string]any{"ok": false, "diagnostics": slices.Concat(printed, problems)}
	return cmp.Or(printResult(cmd, result, func(io.Writer) {}), errReported)
}
