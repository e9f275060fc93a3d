package github

import (
	"io"
	"net/http"
	"net/url"
	"testing"

	gh "ralph/plan/github/githubtest"
)

func TestAPrivateUploadIsFetchedByItsSignedAddressUnlessOnlyAStrangerShowsIt(t *testing.T) {
	f := newFixture(t)
	inBody, byWriter, byStranger := f.hub.Upload("body"), f.hub.Upload("writer"), f.hub.Upload("stranger")
	number := f.hub.Add(gh.Issue{Title: "One", Body: "![](" + inBody + ")"})
	f.hub.Comment(number, gh.Writer, "![]("+byWriter+")")
	f.hub.Comment(number, gh.Stranger, "![]("+byStranger+")")
	attachments, err := f.Attachments()
	succeed(t, err)
	for address, want := range map[string]string{inBody: "body", byWriter: "writer"} {
		download, err := attachments.Open(t.Context(), number, address)
		succeed(t, err)
		got, err := io.ReadAll(download)
		succeed(t, err)
		succeed(t, download.Close())
		equal(t, string(got), want)
	}
	_, err = attachments.Open(t.Context(), number, byStranger)
	fails(t, err, "404")

	f.hub.Requests()
	_, err = attachments.Open(t.Context(), number, f.hub.URL+"/user")
	fails(t, err, "not an upload")
	equal(t, f.hub.Requests(), nil)
	redirect, err := http.NewRequest(http.MethodGet, f.hub.URL+"/user", nil)
	succeed(t, err)
	fails(t, attachments.downloads.CheckRedirect(redirect, nil), "not an upload")
}

func TestOnlyTheConfiguredServersUploadsCount(t *testing.T) {
	const cloud, enterprise = "https://api.github.com", "https://git.example/api/v3"
	for _, c := range []struct {
		api, address string
		want         bool
	}{
		{cloud, "https://github.com/user-attachments/assets/1", true},
		{cloud, "https://github.com/owner/repo/assets/12/1", true},
		{cloud, "https://private-user-images.githubusercontent.com/1/2.png?jwt=3", true},
		{cloud, "http://github.com/user-attachments/assets/1", false},
		{cloud, "https://github.com/user-attachments/assets/../../owner/repo", false},
		{cloud, "https://github.com.example/user-attachments/assets/1", false},
		{cloud, "https://raw.githubusercontent.com/owner/repo/main/a.png", false},
		{cloud, "docs/a.png", false},
		{enterprise, "https://git.example/storage/user/5/files/1", true},
		{enterprise, "https://media.git.example/user/5/files/1", true},
		{enterprise, "https://user-images.githubusercontent.com/1/2.png", false},
	} {
		api, err := url.Parse(c.api)
		succeed(t, err)
		address, err := url.Parse(c.address)
		succeed(t, err)
		if isUpload(api, address) != c.want {
			t.Errorf("%s, for %s: want %t", c.address, c.api, c.want)
		}
	}
}
