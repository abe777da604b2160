# JUNIT_JARS is a directory with junit4.jar and hamcrest.jar.
mkdir -p src/test/java
echo 'rootProject.name = "m"' >settings.gradle
cat >build.gradle <<END
plugins { id "java" }
dependencies { testImplementation files("$JUNIT_JARS/junit4.jar", "$JUNIT_JARS/hamcrest.jar") }
if (hasProperty("names")) test.testLogging.events "passed", "skipped", "failed"
test.ignoreFailures = hasProperty("ignore")
END
gradle='gradle --offline --console=plain'
capture gradle-no-tests "$gradle test"
test_file() { echo "import org.junit.*; public class $1 { @Test public void adds() {} $2 }" >"src/test/java/$1.java"; }
test_file GoodTest '@Ignore @Test public void later() {}'
test_file BadTest '@Test public void subtracts() { Assert.fail("wrong"); }'
capture gradle-pass "$gradle test --build-cache --tests GoodTest"
capture gradle-up-to-date "$gradle test --tests GoodTest"
capture gradle-from-cache "$gradle cleanTest test --build-cache --tests GoodTest"
capture gradle-names-pass "$gradle test --rerun -Pnames --tests GoodTest"
capture gradle-fail "$gradle test"
capture gradle-failure-ignored "$gradle test -Pignore"
$gradle test --tests GoodTest >/dev/null
terminal gradle-tty-up-to-date 'gradle --offline test --tests GoodTest'
echo broken >>src/test/java/BadTest.java
capture gradle-broken "$gradle test"
gradle --stop >/dev/null
