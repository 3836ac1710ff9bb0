package landfall.bridge.link;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Makes a TLS context from the PEM files that NATS itself takes. */
final class PemTls {
    private static final Pattern KEY = Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([\\w+/=\\s]+)-----END");
    private static final int SEQUENCE = 0x30;
    private static final int OCTETS = 0x04;

    private PemTls() {
    }

    /** With no CA file the JVM's own authorities are trusted. The certificate and its key may both be null. */
    static SSLContext context(Path caFile, Path certFile, Path keyFile) throws IOException, GeneralSecurityException {
        KeyStore authorities = null;
        if (caFile != null) {
            authorities = emptyStore();
            for (Certificate authority : certificates(caFile)) {
                authorities.setCertificateEntry("ca" + authorities.size(), authority);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(authorities);

        KeyStore identity = emptyStore();
        char[] noPassword = {};
        if (certFile != null) {
            Certificate[] chain = certificates(certFile);
            identity.setKeyEntry("bridge", key(keyFile, chain[0]), noPassword, chain);
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(identity, noPassword);

        SSLContext context = SSLContext.getInstance("TLS");
        TrustManager checked = new NameChecked((X509ExtendedTrustManager) trust.getTrustManagers()[0]);
        context.init(keys.getKeyManagers(), new TrustManager[] {checked}, null);
        return context;
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Certificate[] certificates(Path file) throws IOException, GeneralSecurityException {
        try (InputStream in = Files.newInputStream(file)) {
            Certificate[] all =
                    CertificateFactory.getInstance("X.509").generateCertificates(in).toArray(Certificate[]::new);
            if (all.length == 0) {
                throw new CertificateException("it is empty");
            }
            return all;
        } catch (CertificateException e) {
            throw new CertificateException(file + " holds no PEM certificate: " + e.getMessage(), e);
        }
    }

    private static PrivateKey key(Path file, Certificate owner) throws IOException, GeneralSecurityException {
        Matcher pem = KEY.matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
        if (!pem.find()) {
            throw new InvalidKeySpecException(file + " holds no unencrypted PEM private key");
        }
        byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
        if (pem.group(1) != null) {
            // Java reads only PKCS #8, which is a version, the algorithm, and the older form inside.
            der = element(SEQUENCE, new byte[] {2, 1, 0}, algorithm(owner), element(OCTETS, der));
        }
        return KeyFactory.getInstance(owner.getPublicKey().getAlgorithm()).generatePrivate(
                new PKCS8EncodedKeySpec(der));
    }

    /** Returns the algorithm identifier, the short first element of an encoded public key. */
    private static byte[] algorithm(Certificate certificate) {
        byte[] key = certificate.getPublicKey().getEncoded();
        int start = 2 + (key[1] < 0 ? key[1] & 0x7f : 0);
        return Arrays.copyOfRange(key, start, start + 2 + key[start + 1]);
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7f) {
            out.write(0x81);
        }
        out.write(length);
        Stream.of(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    /** Checks that a certificate is for the host that was dialled, which a plain Java socket does not. */
    private static final class NameChecked extends X509ExtendedTrustManager {
        private final X509ExtendedTrustManager trust;

        NameChecked(X509ExtendedTrustManager trust) {
            this.trust = trust;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            SSLSocket secure = (SSLSocket) socket;
            SSLParameters parameters = secure.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secure.setSSLParameters(parameters);
            trust.checkServerTrusted(chain, type, socket);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            throw unsupported();
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw unsupported();
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            throw unsupported();
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            throw unsupported();
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw unsupported();
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return trust.getAcceptedIssuers();
        }

        private static CertificateException unsupported() {
            return new CertificateException("only a client's socket can be checked");
        }
    }
}
