package landfall.bridge.paper.fake;

import net.milkbowl.vault.economy.Economy;
import net.milkbowl.vault.economy.EconomyResponse;
import org.bukkit.OfflinePlayer;
import org.bukkit.plugin.ServicePriority;

/** One purse for everyone, in an economy that colours its amounts. */
public final class FakeEconomy implements Economy {
    public volatile double balance;
    private final Threads threads;

    private FakeEconomy(Threads threads) {
        this.threads = threads;
    }

    /** Registers an economy as Vault's service. */
    public static FakeEconomy register(FakeServer server, double balance) {
        FakeEconomy economy = new FakeEconomy(server.threads);
        economy.balance = balance;
        server.plugins.register(Economy.class, economy, null, ServicePriority.Normal);
        return economy;
    }

    @Override
    public String format(double amount) {
        return "§6$§f" + (long) amount;
    }

    @Override
    public boolean has(OfflinePlayer player, double amount) {
        threads.requireTick("has");
        return balance >= amount;
    }

    @Override
    public EconomyResponse withdrawPlayer(OfflinePlayer player, double amount) {
        return has(player, amount) ? depositPlayer(player, -amount) : new EconomyResponse(false);
    }

    @Override
    public EconomyResponse depositPlayer(OfflinePlayer player, double amount) {
        threads.requireTick("a payment");
        balance += amount;
        return new EconomyResponse(true);
    }
}
