package copilot

import (
	"context"
	"fmt"

	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"
)

// askAboutEverything is Ralph's own layer of managed policy, and what keeps the guard in force. A hook's "allow", a saved
// approval or an organisation's list of allowed commands would each let a call run without a request to Ralph. A managed
// "ask" outranks them all, and its request has the call as the hooks have rewritten it. Ralph's own hook could do neither:
// it would have to know each model's tools, and an organisation can turn it off.
func askAboutEverything() *sdk.ManagedSettings {
	return &sdk.ManagedSettings{Permissions: &sdk.ManagedSettingsPermissions{Ask: []string{"Shell", "PowerShell", "Edit"}}}
}

// denyURLs has the runtime refuse the addresses that the user's settings deny.
func denyURLs(ctx context.Context, remote *sdk.Session, urls []string) error {
	if len(urls) == 0 {
		return nil
	}
	rules := &rpc.PermissionRulesSet{
		Approved: []rpc.PermissionRule{},
		Denied:   mapped(urls, func(url string) rpc.PermissionRule { return rpc.PermissionRule{Kind: "url", Argument: &url} }),
	}
	if _, err := remote.RPC.Permissions.Configure(ctx, &rpc.PermissionsConfigureParams{Rules: rules}); err != nil {
		return fmt.Errorf("apply deniedUrls: %w", err)
	}
	return nil
}

// findURLsInCommands has the runtime read the addresses out of shell commands. Without that it applies rules about them only to its own web tool.
func findURLsInCommands(ctx context.Context, remote *sdk.Session) error {
	_, err := remote.RPC.Options.Update(ctx, &rpc.SessionUpdateOptionsParams{EnableScriptSafety: new(true)})
	return err
}
