# An empty stand-in for the coverage tools, which Bazel would otherwise download.
mkdir coverage && touch coverage/WORKSPACE coverage/tool.sh && chmod +x coverage/tool.sh
printf 'sh_binary(name = "%s", srcs = ["tool.sh"], visibility = ["//visibility:public"])\n' coverage_report_generator lcov_merger >coverage/BUILD
echo 'local_repository(name = "remote_coverage_tools", path = "coverage")' >WORKSPACE
# Bazel's own tools load these rules, and the tests here use none.
for rules in cc java; do
	mkdir -p "$rules/$rules" && touch "$rules/WORKSPACE" "$rules/$rules/BUILD"
	for kind in binary library import test toolchain toolchain_suite runtime; do
		echo "def ${rules}_$kind(**attributes): native.${rules}_$kind(**attributes)"
	done >"$rules/$rules/defs.bzl"
	echo "local_repository(name = 'rules_$rules', path = '$rules')" >>WORKSPACE
done
cat >defs.bzl <<'END'
def _impl(ctx):
    ctx.actions.write(ctx.outputs.executable, ctx.attr.script, is_executable = True)

script_test = rule(_impl, test = True, attrs = {"script": attr.string()})
END
cat >BUILD <<'END'
load(":defs.bzl", "script_test")
script_test(name = "adds", script = "true")
script_test(name = "other", script = "true")
script_test(name = "subtracts", script = "false")
END
bazel="bazel --batch --output_user_root=$work/bazel-root test --noshow_progress --experimental_repository_disable_download"
capture bazel-pass "$bazel :adds"
capture bazel-cached "$bazel :adds :other"
capture bazel-fail "$bazel --nocache_test_results :adds :subtracts"
find "$work/bazel-root" -type d -exec chmod u+w {} +
