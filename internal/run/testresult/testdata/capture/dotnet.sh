# The tests come from an adapter of a few lines, so that no package is needed.
sdk=$(dotnet --list-sdks | sed -n '$s/^\(.*\) \[\(.*\)\]$/\2\/\1/p')
echo '<configuration><packageSources><clear/></packageSources></configuration>' >nuget.config
cat >Sums.TestAdapter.csproj <<END
<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><TargetFramework>net$(basename "$sdk" | cut -d. -f1).0</TargetFramework><IsTestProject>true</IsTestProject>
<GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles><VSTestTestAdapterPath>.</VSTestTestAdapterPath></PropertyGroup>
<ItemGroup><Reference Include="$sdk/Microsoft.VisualStudio.TestPlatform.ObjectModel.dll"/><Reference Include="$sdk/testhost.dll"/></ItemGroup>
</Project>
END
cat >Adapter.cs <<'END'
using System; using System.Collections.Generic; using System.Linq;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri("executor://sums"), ExtensionUri("executor://sums")]
public class Adapter : ITestDiscoverer, ITestExecutor {
	static IEnumerable<TestCase> Tests(IEnumerable<string> sources) => (Environment.GetEnvironmentVariable("TESTS") ?? "")
		.Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(name => new TestCase("Shop.Sums." + name, new Uri("executor://sums"), sources.First()));
	public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger log, ITestCaseDiscoverySink sink) {
		foreach (var test in Tests(sources)) sink.SendTestCase(test);
	}
	public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) => RunTests(Tests(sources), context, handle);
	public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {
		foreach (var test in tests) {
			if (test.DisplayName.EndsWith("Leaves")) Environment.Exit(0);
			bool fails = test.DisplayName.EndsWith("Subtracts");
			var outcome = fails ? TestOutcome.Failed : test.DisplayName.EndsWith("Later") ? TestOutcome.Skipped : TestOutcome.Passed;
			handle.RecordResult(new TestResult(test) { Outcome = outcome, ErrorMessage = fails ? "wrong" : null, Duration = TimeSpan.FromMilliseconds(2) });
		}
	}
	public void Cancel() {}
}
END
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1
dotnet build --disable-build-servers -o bin >build.log || cat build.log
rm bin/*.deps.json bin/testhost.dll
run='dotnet test bin/Sums.TestAdapter.dll'
capture dotnet-pass "TESTS='Adds Later' $run"
capture dotnet-fail "TESTS='Adds Subtracts' $run"
capture dotnet-names-pass "TESTS='Adds Later' $run --logger 'console;verbosity=normal'"
capture dotnet-names-fail "TESTS='Adds Subtracts' $run --logger 'console;verbosity=normal'"
capture dotnet-all-skipped "TESTS=Later $run"
capture dotnet-exit "TESTS='Adds Leaves' $run"
capture dotnet-no-tests "$run"
capture dotnet-list "TESTS=Adds $run --list-tests"
