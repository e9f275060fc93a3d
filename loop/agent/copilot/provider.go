package copilot

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	sdk "github.com/github/copilot-sdk/go"
)

var (
	// In the order in which Copilot prefers them, all before a stored sign-in.
	tokenVariables    = []string{"COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"}
	providerVariables = []string{"COPILOT_PROVIDER_BEARER_TOKEN", "COPILOT_PROVIDER_API_KEY_COMMAND", "COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_HEADERS"}

	// Credentials are the variables that hold Ralph's own secrets. Nothing that the agent writes or runs sees them.
	Credentials = append(append([]string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}, tokenVariables...), providerVariables...)
)

// providerFromEnv maps COPILOT_PROVIDER_*, which the runtime ignores when the SDK drives it.
func providerFromEnv() (*sdk.ProviderConfig, error) {
	get := func(name string) string { return strings.TrimSpace(os.Getenv("COPILOT_PROVIDER_" + name)) }
	if offline, _ := strconv.ParseBool(os.Getenv("COPILOT_OFFLINE")); get("BASE_URL") == "" && offline {
		return nil, errors.New("COPILOT_OFFLINE is set, and offline Copilot needs a model of your own: set COPILOT_PROVIDER_BASE_URL, or unset it")
	} else if get("BASE_URL") == "" {
		return nil, nil
	}
	if u, err := url.Parse(get("BASE_URL")); err != nil || u.Host == "" {
		return nil, fmt.Errorf("COPILOT_PROVIDER_BASE_URL is not a URL: write it like http://localhost:11434/v1")
	}
	p := &sdk.ProviderConfig{
		BaseURL: get("BASE_URL"), Type: get("TYPE"), WireAPI: get("WIRE_API"), Transport: get("TRANSPORT"),
		APIKey: get("API_KEY"), APIKeyCommand: get("API_KEY_COMMAND"), BearerToken: get("BEARER_TOKEN"),
		ModelID: get("MODEL_ID"), WireModel: get("WIRE_MODEL"), Headers: map[string]string{},
	}
	if version := get("AZURE_API_VERSION"); version != "" {
		p.Azure = &sdk.AzureProviderOptions{APIVersion: version}
	}
	for name, field := range map[string]*int{"MAX_PROMPT_TOKENS": &p.MaxPromptTokens, "MAX_OUTPUT_TOKENS": &p.MaxOutputTokens} {
		var err error
		if *field, err = strconv.Atoi(cmp.Or(get(name), "0")); err != nil {
			return nil, fmt.Errorf("COPILOT_PROVIDER_%s is %q: set it to a whole number", name, get(name))
		}
	}
	for line := range strings.Lines(strings.ReplaceAll(get("HEADERS"), `\n`, "\n")) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			p.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
		} else if strings.TrimSpace(line) != "" {
			return nil, fmt.Errorf("COPILOT_PROVIDER_HEADERS has a line without a colon: write each as `Name: Value`")
		}
	}
	return p, nil
}

// model is the model that a session asks for when Ralph's settings name this one, or none.
func (r *Runtime) model(named string) string {
	model := cmp.Or(named, os.Getenv("COPILOT_MODEL"))
	if r.provider != nil {
		return cmp.Or(model, r.provider.ModelID)
	}
	return model
}

// credential names the credential in use, and how to mend it.
func (r *Runtime) credential() string {
	variables, none := tokenVariables, "it uses the stored sign-in: run `copilot login`"
	if r.provider != nil {
		variables, none = providerVariables, "your provider was sent no credential: set COPILOT_PROVIDER_API_KEY"
	}
	for _, name := range variables {
		switch {
		case os.Getenv(name) == "":
		case r.provider != nil:
			return "it uses " + name + ": check its value, and your account with the provider"
		default:
			return "it uses " + name + ", which overrides a stored sign-in: renew it with the Copilot Requests permission, or unset it and run `copilot login`"
		}
	}
	return none
}
