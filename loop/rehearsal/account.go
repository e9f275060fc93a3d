package rehearsal

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Token is the made-up sign-in of an Account.
const Token = "gho_" + "ScriptedAccount000000000000000000000"

// The models of an Account. Each has another wire format, and Copilot gives it the editing tools of its family.
const (
	ChatModel   = "gpt-5-mini"
	ClaudeModel = "claude-sonnet-4.5"
	CodexModel  = "gpt-5.3-codex"
)

// Account is a scripted Copilot subscription.
type Account struct {
	// ByRequest is the older plan, which bills a premium request for each prompt, and no credits.
	ByRequest bool
	// Quota is the credits or premium requests of a month, and Left is what is left of them.
	Quota, Left float64
	// ManagedSettings is the JSON of the organisation's policy, or "".
	ManagedSettings string
	// Latency is how long each request takes that is not the model's.
	Latency time.Duration
}

// offer is a model with its made-up prices.
type offer struct {
	id, vendor, path string
	sees             bool
	multiplier       float64
	// These are credits for a million tokens.
	input, cached, output float64
}

var offers = []offer{
	{id: ChatModel, vendor: "Azure OpenAI", path: chatPath, multiplier: 0, input: 200, cached: 50, output: 800},
	{id: ClaudeModel, vendor: "Anthropic", path: messagesPath, sees: true, multiplier: 1, input: 300, cached: 30, output: 1500},
	{id: CodexModel, vendor: "OpenAI", path: responsesPath, sees: true, multiplier: 3, input: 175, cached: 17.5, output: 1400},
}

const priceBatch = 1_000_000

func creditsFor(model string, u Usage) float64 {
	o := offers[max(slices.IndexFunc(offers, func(o offer) bool { return o.id == model }), 0)]
	return (float64(u.Input)*o.input + float64(u.Cached)*o.cached + float64(u.Output)*o.output) / priceBatch
}

// These are the parts of GitHub's answers that Copilot uses.
type (
	user struct {
		Login     string            `json:"login"`
		Plan      string            `json:"copilot_plan"`
		MCP       bool              `json:"is_mcp_enabled"`
		ByToken   bool              `json:"token_based_billing"`
		ResetDate string            `json:"quota_reset_date"`
		Endpoints map[string]string `json:"endpoints"`
		Quotas    map[string]quota  `json:"quota_snapshots"`
	}
	quota struct {
		Entitlement float64 `json:"entitlement"`
		Remaining   float64 `json:"remaining"`
		Percent     float64 `json:"percent_remaining"`
		Unlimited   bool    `json:"unlimited"`
		ByToken     bool    `json:"token_based_billing"`
	}
	listedModel struct {
		ID           string       `json:"id"`
		Name         string       `json:"name"`
		Vendor       string       `json:"vendor"`
		Picker       bool         `json:"model_picker_enabled"`
		Endpoints    []string     `json:"supported_endpoints"`
		Capabilities capabilities `json:"capabilities"`
		Billing      billing      `json:"billing"`
	}
	capabilities struct {
		Type     string `json:"type"`
		Supports struct {
			Streaming bool     `json:"streaming"`
			Tools     bool     `json:"tool_calls"`
			Vision    bool     `json:"vision"`
			Efforts   []string `json:"reasoning_effort,omitempty"`
		} `json:"supports"`
		Limits json.RawMessage `json:"limits"`
	}
	billing struct {
		IsPremium  bool    `json:"is_premium"`
		Multiplier float64 `json:"multiplier"`
		Prices     *prices `json:"token_prices,omitempty"`
	}
	prices struct {
		Batch   int `json:"batch_size"`
		Default struct {
			Input  float64 `json:"input_price"`
			Cached float64 `json:"cache_read_price"`
			Output float64 `json:"output_price"`
		} `json:"default"`
	}
)

const modelLimits = `{"max_context_window_tokens": 200000, "max_prompt_tokens": 168000, "max_output_tokens": 32000,
	"vision": {"max_prompt_images": 5, "max_prompt_image_size": 3145728, "supported_media_types": ["image/png", "image/jpeg", "image/gif", "image/webp"]}}`

// serve adds what Copilot asks of GitHub beside the model's replies. It does without all the rest.
func (a *Account) serve(mux *http.ServeMux, url string) {
	mux.Handle("GET /copilot_internal/user", a.needingToken(a.answer(http.StatusOK, encode(a.user(url)))))
	mux.Handle("GET /models", a.needingToken(a.answer(http.StatusOK, encode(map[string][]listedModel{"data": a.models()}))))
	if a.ManagedSettings != "" {
		mux.Handle("GET /copilot_internal/managed_settings", a.answer(http.StatusOK, a.ManagedSettings))
	}
	mux.Handle("/", a.answer(http.StatusNotFound, "{}"))
}

func (a *Account) answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		sleep(r.Context(), a.Latency)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body)) // A client that has gone needs no answer.
	}
}

// needingToken refuses any token but the account's, as GitHub does one that has no access to Copilot.
func (a *Account) needingToken(granted http.HandlerFunc) http.HandlerFunc {
	refused := a.answer(http.StatusForbidden, `{"message": "Resource not accessible by personal access token"}`)
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.Header.Get("Authorization"), " "+Token) {
			granted(w, r)
		} else {
			refused(w, r)
		}
	}
}

func (a *Account) user(url string) user {
	premium := quota{Entitlement: a.Quota, Remaining: a.Left, Percent: 100, Unlimited: a.Quota == 0, ByToken: !a.ByRequest}
	if a.Quota > 0 {
		premium.Percent = 100 * a.Left / a.Quota
	}
	return user{
		Login: "scripted", Plan: "business", MCP: true, ByToken: !a.ByRequest, ResetDate: "2100-01-01",
		Endpoints: map[string]string{"api": url, "telemetry": url},
		Quotas:    map[string]quota{"premium_interactions": premium},
	}
}

func (a *Account) models() []listedModel {
	var models []listedModel
	for _, o := range offers {
		listed := listedModel{ID: o.id, Name: o.id, Vendor: o.vendor, Picker: true, Endpoints: []string{o.path}}
		listed.Capabilities = capabilities{Type: "chat", Limits: json.RawMessage(modelLimits)}
		listed.Capabilities.Supports.Streaming = true
		listed.Capabilities.Supports.Tools = true
		listed.Capabilities.Supports.Vision = o.sees
		if o.path == responsesPath {
			listed.Capabilities.Supports.Efforts = []string{"low", "medium", "high"}
		}
		listed.Billing = billing{IsPremium: o.multiplier > 0, Multiplier: o.multiplier}
		if !a.ByRequest {
			listed.Billing.Prices = &prices{Batch: priceBatch}
			listed.Billing.Prices.Default.Input = o.input
			listed.Billing.Prices.Default.Cached = o.cached
			listed.Billing.Prices.Default.Output = o.output
		}
		models = append(models, listed)
	}
	return models
}
