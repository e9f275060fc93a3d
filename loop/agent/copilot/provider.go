package copilot

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/github/copilot-sdk/go"
)

var (
	// These are in the order in which Copilot prefers them. It prefers each to a stored sign-in.
	tokenVariables    = []string{"COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"}
	providerVariables = []string{"COPILOT_PROVIDER_BEARER_TOKEN", "COPILOT_PROVIDER_API_KEY_COMMAND", "COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_HEADERS"}

	// Credentials are the variables that hold Ralph's own secrets. Nothing that the agent writes or runs sees them.
	Credentials = slices.Concat([]string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}, tokenVariables, providerVariables)
)

// providerFromEnv reads COPILOT_PROVIDER_*, which the runtime ignores when the SDK drives it.
// It returns nil if the user has no provider of their own.
func providerFromEnv() (*sdk.ProviderConfig, error) {
	baseURL := providerSetting("BASE_URL")
	offline, _ := strconv.ParseBool(os.Getenv("COPILOT_OFFLINE"))
	if baseURL == "" && offline {
		return nil, errors.New("COPILOT_OFFLINE is set, and offline Copilot needs a model of your own: set COPILOT_PROVIDER_BASE_URL, or unset it")
	}
	if baseURL == "" {
		return nil, nil
	}
	if address, err := url.Parse(baseURL); err != nil || address.Host == "" {
		return nil, errors.New("COPILOT_PROVIDER_BASE_URL is not a URL: write it like http://localhost:11434/v1")
	}
	maxPromptTokens, err := providerNumber("MAX_PROMPT_TOKENS")
	if err != nil {
		return nil, err
	}
	maxOutputTokens, err := providerNumber("MAX_OUTPUT_TOKENS")
	if err != nil {
		return nil, err
	}
	headers, err := providerHeaders()
	if err != nil {
		return nil, err
	}
	provider := &sdk.ProviderConfig{
		BaseURL:         baseURL,
		Type:            providerSetting("TYPE"),
		WireAPI:         providerSetting("WIRE_API"),
		Transport:       providerSetting("TRANSPORT"),
		APIKey:          providerSetting("API_KEY"),
		APIKeyCommand:   providerSetting("API_KEY_COMMAND"),
		BearerToken:     providerSetting("BEARER_TOKEN"),
		ModelID:         providerSetting("MODEL_ID"),
		WireModel:       providerSetting("WIRE_MODEL"),
		MaxPromptTokens: maxPromptTokens,
		MaxOutputTokens: maxOutputTokens,
		Headers:         headers,
	}
	if version := providerSetting("AZURE_API_VERSION"); version != "" {
		provider.Azure = &sdk.AzureProviderOptions{APIVersion: version}
	}
	return provider, nil
}

func providerSetting(name string) string {
	return strings.TrimSpace(os.Getenv("COPILOT_PROVIDER_" + name))
}

// providerNumber is zero for a setting that is not set.
func providerNumber(name string) (int, error) {
	text := providerSetting(name)
	if text == "" {
		return 0, nil
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("COPILOT_PROVIDER_%s is %q: set it to a whole number", name, text)
	}
	return number, nil
}

// providerHeaders reads one header a line. A backslash and an n end a line too.
func providerHeaders() (map[string]string, error) {
	headers := map[string]string{}
	text := strings.ReplaceAll(providerSetting("HEADERS"), `\n`, "\n")
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		name, value, hasColon := strings.Cut(line, ":")
		if !hasColon {
			return nil, errors.New("COPILOT_PROVIDER_HEADERS has a line without a colon: write each as `Name: Value`")
		}
		headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return headers, nil
}

// model is the model that a session asks for when Ralph's settings name this one, or none.
func (r *Runtime) model(named string) string {
	model := cmp.Or(named, os.Getenv("COPILOT_MODEL"))
	if r.provider != nil {
		return cmp.Or(model, r.provider.ModelID)
	}
	return cmp.Or(model, r.setup.Load().settings.Model)
}

// credential names the credential in use, and how to mend it.
func (r *Runtime) credential() string {
	if r.provider != nil {
		if name := firstSetVariable(providerVariables); name != "" {
			return "it uses " + name + ": check its value, and your account with the provider"
		}
		return "your provider was sent no credential: set COPILOT_PROVIDER_API_KEY"
	}
	if name := r.tokenInUse(); name != "" {
		return "it uses " + name + ", which overrides a stored sign-in: renew it with the Copilot Requests permission, or unset it and run `copilot login`"
	}
	if len(r.withheld) > 0 {
		return "it does not accept the token in " + r.withheld[0] + ", and uses the stored sign-in: run `copilot login`, or set a fine-grained token with the Copilot Requests permission"
	}
	return "it uses the stored sign-in: run `copilot login`"
}

func firstSetVariable(names []string) string {
	for _, name := range names {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}
