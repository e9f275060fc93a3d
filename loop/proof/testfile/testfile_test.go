package testfile_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ralph/loop/proof/testfile"
)

func TestATestEndsWhereItsIndentationEnds(t *testing.T) {
	for _, c := range []struct{ language, above, test, below string }{
		{"Go", "package a\n", "func TestAdds(t *testing.T) {\n\tadd()\n}", "var table = 1\n"},
		{"JavaScript", "describe('a', () => {\n", "  it('TestAdds', () => {\n    add();\n\n  });", "});\ndescribe('b', () => {});\n"},
		{"Ruby", "describe 'a' do\n", "  it 'TestAdds' do\n    add\n  end", "end\n"},
		{"Java", "class A {\n", "  @Test\n  void TestAdds() {\n    add();\n  }", "  void helper() {}\n}\n"},
	} {
		tests, shared := testfile.Separate(c.above + c.test + "\n" + c.below)
		if diff := cmp.Diff([]testfile.Test{{Name: "TestAdds", Text: strings.TrimSpace(c.test)}}, tests); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.language, diff)
		}
		if shared != c.above+c.below {
			t.Errorf("%s: around the test is %q", c.language, shared)
		}
	}
}
