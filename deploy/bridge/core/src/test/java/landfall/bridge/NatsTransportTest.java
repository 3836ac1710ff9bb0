package landfall.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nats.client.NKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import landfall.bridge.config.Config;
import landfall.bridge.config.ConfigException;
import landfall.bridge.config.FlatYaml;
import landfall.bridge.link.NatsTransport;
import landfall.bridge.link.Transport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each way of logging in, against a real NATS server on loopback. Run with -Dlandfall.natsServer=PATH; the TLS tests
 * need openssl too.
 */
class NatsTransportTest {
    private static final Pattern LISTENING = Pattern.compile("client connections on 127\\.0\\.0\\.1:(\\d+)");

    @TempDir
    Path folder;
    private final Logs logs = new Logs();
    private final NatsTransport transport = new NatsTransport(logs.logger);
    private final AtomicInteger connections = new AtomicInteger();
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final Forwarder forwarder = new Forwarder();
    private Process nats;

    @BeforeEach
    void needsAServer() {
        assumeTrue(!System.getProperty("landfall.natsServer", "").isEmpty(),
                "set -Dlandfall.natsServer to a nats-server binary to run this");
    }

    @AfterEach
    void stop() throws InterruptedException, IOException {
        transport.close();
        forwarder.close();
        if (nats != null) {
            nats.destroyForcibly().waitFor();
        }
        assertEquals(0, logs.count("SECRET"), logs.lines::toString);
    }

    private void serve(String config) throws IOException {
        Files.writeString(folder.resolve("nats.conf"), config);
        nats = new ProcessBuilder(Path.of(System.getProperty("landfall.natsServer")).toAbsolutePath().toString(),
                "-c", "nats.conf", "-a", "127.0.0.1", "-p", "-1")
                .directory(folder.toFile()).redirectErrorStream(true).start();
        List<String> said = new ArrayList<>();
        String port = nats.inputReader().lines().peek(said::add).map(LISTENING::matcher).filter(Matcher::find)
                .findFirst().orElseThrow(() -> new AssertionError(said.toString())).group(1);
        forwarder.forwardTo(Integer.parseInt(port));
    }

    private void kill() throws InterruptedException {
        forwarder.forwardTo(0);
        nats.destroyForcibly().waitFor();
    }

    private void connect(String scheme, String login) throws ConfigException {
        String yaml = "{server: s, nats: {url: '" + scheme + "127.0.0.1:" + forwarder.port() + "', " + login + "}}";
        transport.connectTo(Config.of(FlatYaml.parse("test", yaml.getBytes(UTF_8)), folder).nats());
        transport.open("echo", new Transport.Listener() {
            @Override
            public void connected() {
                connections.incrementAndGet();
            }

            @Override
            public void received(String subject, byte[] data) {
                heard.add(new String(data, UTF_8));
            }
        });
    }

    private void assertEchoes(int connection) {
        LiveServer.await(logs.lines::toString, () -> connections.get() == connection);
        transport.publish("echo", ("hello " + connection).getBytes(UTF_8));
        LiveServer.await(logs.lines::toString, () -> heard.contains("hello " + connection));
    }

    @Test
    void itReconnectsAndSendsNothingStale() throws Exception {
        serve("authorization {token: SECRET}");
        connect("nats://", "token: SECRET");
        assertEchoes(1);
        kill();
        LiveServer.await(logs.lines::toString, () -> logs.count("Lost the connection") == 1);
        transport.publish("echo", "stale".getBytes(UTF_8));
        serve("authorization {token: SECRET}");
        assertEchoes(2);
        assertEquals(List.of("hello 1", "hello 2"), heard);
    }

    @Test
    void aWrongPasswordIsLoggedAndTriedUntilItIsRight() throws Exception {
        serve("authorization {user: u, password: other}");
        connect("", "user: u, password: 'SECRET \"1'");
        LiveServer.await(logs.lines::toString, () -> logs.count("Authorization Violation") > 0);
        kill();
        serve("authorization {user: u, password: 'SECRET \"1'}");
        assertEchoes(1);
    }

    @Test
    void anNkeyLogsIn() throws Exception {
        NKey user = NKey.createUser(null);
        Files.writeString(folder.resolve("user.nk"), new String(user.getSeed()) + "\r\n");
        serve("authorization {users: [{nkey: " + new String(user.getPublicKey()) + "}]}");
        connect("nats://", "nkeyFile: user.nk");
        assertEchoes(1);
    }

    @Test
    void aCredentialsFileLogsIn() throws Exception {
        NKey operator = NKey.createOperator(null);
        NKey account = NKey.createAccount(null);
        NKey user = NKey.createUser(null);
        String limits = "\"subs\":-1,\"data\":-1,\"payload\":-1";
        Files.writeString(folder.resolve("user.creds"), """
                -----BEGIN NATS USER JWT-----
                %s
                ------END NATS USER JWT------

                -----BEGIN USER NKEY SEED-----
                %s
                ------END USER NKEY SEED------
                """.formatted(jwt(account, user, "\"user\"," + limits), new String(user.getSeed())));
        serve("operator: " + jwt(operator, operator, "\"operator\"") + "\nresolver: MEMORY\nresolver_preload: {"
                + new String(account.getPublicKey()) + ": "
                + jwt(operator, account, "\"account\",\"limits\":{\"conn\":-1," + limits + "}") + "}");
        connect("nats://", "credsFile: user.creds");
        assertEchoes(1);
    }

    private static String jwt(NKey issuer, NKey subject, String type) throws IOException, GeneralSecurityException {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String claims = "{\"iss\":\"%s\",\"sub\":\"%s\",\"nats\":{\"version\":2,\"type\":%s}}"
                .formatted(new String(issuer.getPublicKey()), new String(subject.getPublicKey()), type);
        String signed = base64.encodeToString("{\"typ\":\"JWT\",\"alg\":\"ed25519-nkey\"}".getBytes(UTF_8)) + "."
                + base64.encodeToString(claims.getBytes(UTF_8));
        return signed + "." + base64.encodeToString(issuer.sign(signed.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @CsvSource({"rsa:2048,-traditional", "ec -pkeyopt ec_paramgen_curve:P-256,-traditional", "ed25519,"})
    void mutualTlsTakesEachFormOfKey(String kind, String form) throws Exception {
        certify("client", kind, "DNS:bridge");
        openssl("pkey -in client.key -out saved.key " + Objects.toString(form, ""));
        serveTls("IP:127.0.0.1", ", ca_file: client.pem, verify: true");
        connect("tls://", "tls: {caFile: server.pem, certFile: client.pem, keyFile: saved.key}");
        assertEchoes(1);
    }

    @ParameterizedTest
    @CsvSource({"DNS:elsewhere.invalid,tls: {caFile: server.pem},subject alternative names",
        "IP:127.0.0.1,tls: {},certification path"})
    void aCertificateForAnotherHostOrFromAStrangerIsRefused(String names, String login, String why) throws Exception {
        serveTls(names, "");
        connect("tls://", login);
        LiveServer.await(logs.lines::toString, () -> logs.count(why) > 0);
        assertEquals(0, connections.get());
    }

    private void serveTls(String names, String more) throws Exception {
        certify("server", "ec -pkeyopt ec_paramgen_curve:P-256", names);
        serve("tls {cert_file: server.pem, key_file: server.key, timeout: 30" + more + "}");
    }

    private void certify(String name, String kind, String names) throws Exception {
        openssl("req -x509 -nodes -days 1 -subj /CN=" + name + " -newkey " + kind + " -keyout " + name + ".key -out "
                + name + ".pem -addext subjectAltName=" + names);
    }

    private void openssl(String arguments) throws Exception {
        Process openssl = new ProcessBuilder(("openssl " + arguments).split(" "))
                .directory(folder.toFile()).redirectErrorStream(true).start();
        String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, openssl.waitFor(), output);
    }
}
