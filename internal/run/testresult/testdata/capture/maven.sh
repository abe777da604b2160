mkdir -p src/test/java
plugin() { echo "<plugin><artifactId>maven-$1-plugin</artifactId><version>$2</version></plugin>"; }
cat >pom.xml <<END
<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>m</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target>
<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
<build><plugins>$(plugin resources 3.3.0; plugin compiler 3.10.1; plugin surefire 2.22.3)</plugins></build></project>
END
mvn=${MVN:-mvn}
capture maven-no-tests "$mvn -B test"
test_file() { echo "import org.junit.*; import java.nio.file.*; public class $1 { @Test public void adds() {} $2 }" >"src/test/java/$1.java"; }
test_file GoodTest '@Ignore @Test public void later() {}'
test_file BadTest '@Test public void subtracts() { Assert.fail("wrong"); }'
test_file NoisyTest '@Test public void prints() throws Exception { System.out.println(Files.readString(Path.of(System.getenv("NOISE")))); }'
capture maven-pass "$mvn -B test -Dtest=GoodTest"
capture maven-noisy "$mvn -B test -Dtest=NoisyTest"
capture maven-skipped "$mvn -B test -DskipTests"
capture maven-failure-ignored "$mvn -B test -Dtest=BadTest,GoodTest -Dmaven.test.failure.ignore"
capture maven-q-fail "$mvn -B -q test -Dtest=BadTest"
terminal maven-tty-fail "$mvn test -Dtest=BadTest"
test_file FlakyTest 'static int tries; @Test public void wavers() { Assert.assertTrue(tries++ > 0); }'
capture maven-flaky "$mvn -B test -Dtest=FlakyTest -Dsurefire.rerunFailingTestsCount=1"
