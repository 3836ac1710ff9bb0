package landfall.bridge.config;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** How to reach NATS. A missing text is empty, and a missing file is null. */
public record NatsConfig(
        List<String> urls, String token, String user, String password, Path credsFile, Path nkeyFile, Path caFile,
        Path certFile, Path keyFile) {

    /** Returns text with every secret of this config hidden, those inside a URL too. */
    public String redact(String text) {
        String clean = text.replaceAll("://[^/\\s]*@", "://***@");
        for (String secret : List.of(token, password)) {
            clean = secret.isEmpty() ? clean : clean.replace(secret, "***");
        }
        return clean;
    }

    @Override
    public String toString() {
        return urls.stream().map(url -> url.replaceAll("^(\\w+://)?.*@", "$1***@")).collect(Collectors.joining(","));
    }
}
