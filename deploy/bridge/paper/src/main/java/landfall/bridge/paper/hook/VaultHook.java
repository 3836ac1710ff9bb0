package landfall.bridge.paper.hook;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import net.milkbowl.vault.economy.Economy;
import org.bukkit.Server;
import org.bukkit.plugin.RegisteredServiceProvider;

/** Players' money, through Vault. */
record VaultHook(Server server, Economy vault) implements landfall.bridge.platform.Economy {
    /** Some economies colour their amounts, and MiniMessage refuses a message with such a code in it. */
    private static final Pattern LEGACY_CODE = Pattern.compile("§.?");

    /** Asks afresh each time, as an economy may register late or be replaced. */
    static Optional<landfall.bridge.platform.Economy> find(Server server) {
        RegisteredServiceProvider<Economy> service = server.getServicesManager().getRegistration(Economy.class);
        return service == null ? Optional.empty() : Optional.of(new VaultHook(server, service.getProvider()));
    }

    @Override
    public boolean has(UUID player, double amount) {
        return vault.has(server.getOfflinePlayer(player), amount);
    }

    @Override
    public boolean withdraw(UUID player, double amount) {
        return vault.withdrawPlayer(server.getOfflinePlayer(player), amount).transactionSuccess();
    }

    @Override
    public boolean deposit(UUID player, double amount) {
        return vault.depositPlayer(server.getOfflinePlayer(player), amount).transactionSuccess();
    }

    @Override
    public String format(double amount) {
        return LEGACY_CODE.matcher(vault.format(amount)).replaceAll("");
    }
}
