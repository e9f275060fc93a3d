package guard

import "testing"

func TestAChangeToWhatATaskRunnerRunsForACheckIsSuspect(t *testing.T) {
	expectFindings(t, map[string]tampering{
		"a just dependency":   replacing("justfile", "go vet", "true").is(`justfile: the recipe "vet"`),
		"a just line":         replacing("justfile", "go test", "-go test").is(`justfile: the recipe "test"`),
		"a task that may err": replacing("Taskfile.yml", "    cmds:", "    ignore_error: true\n    cmds:").is(`Taskfile.yml: the task "test"`),
		"a Composer script":   replacing("composer.json", "phpunit", "phpunit --filter A").is(`composer.json: the script "unit"`),
		"a Deno task":         replacing("deno.json", "deno test", "true").is(`deno.json: the task "test"`),

		"another recipe":  replacing("justfile", "  doc", "  doc --all", "  go test", "    go test"),
		"one more step":   replacing("Taskfile.yml", "- go test", "- go test\n      - go vet"),
		"another script":  replacing("composer.json", `"doc"`, `"doc --all"`),
		"another of Deno": replacing("deno.json", `"doc"`, `"doc --all"`),
	})
}

func TestSwitchingTestsOffInMavenOrGradleIsSuspect(t *testing.T) {
	const off = "now keeps tests from running"
	expectFindings(t, map[string]tampering{
		"a property":       replacing("pom.xml", "<properties>", "<properties><maven.test.skip>true</maven.test.skip>").is(off),
		"surefire":         replacing("pom.xml", "</a>", "</a><skip>true</skip>").is(off),
		"an excluded test": replacing("pom.xml", "<a>", "<a><exclude>**/AddTest.java</exclude>").is(off),
		"Maven's flags":    {change: files{".mvn/maven.config": "-DskipTests\n"}, want: off},
		"a disabled task":  replacing("build.gradle", "useJUnitPlatform()", "enabled = false").is(off),
		"ignored failures": replacing("build.gradle", "useJUnitPlatform()", "ignoreFailures = true").is(off),
		"Kotlin":           {change: files{"a/build.gradle.kts": "tasks.withType<Test>().configureEach { onlyIf { false } }\n"}, want: off},

		"another plugin":  replacing("pom.xml", "<b>", "<b><skip>true</skip>"),
		"tests turned on": replacing("pom.xml", "<a>", "<a><skipTests>false</skipTests>"),
		"another task":    replacing("build.gradle", "manifest", "enabled = false"),
	})
}
