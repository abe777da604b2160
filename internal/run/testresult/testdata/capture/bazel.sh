# An empty stand-in for the coverage tools, which Bazel would otherwise download.
mkdir coverage && touch coverage/WORKSPACE coverage/tool.sh && chmod +x coverage/tool.sh
printf 'sh_binary(name = "%s", srcs = ["tool.sh"], visibility = ["//visibility:public"])\n' coverage_report_generator lcov_merger >coverage/BUILD
echo 'local_repository(name = "remote_coverage_tools", path = "coverage")' >WORKSPACE
# Debian installs the rules that Bazel's own tools load.
for rules in cc java; do
	echo "local_repository(name = 'rules_$rules', path = '/usr/share/bazel/rules/$rules')" >>WORKSPACE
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
