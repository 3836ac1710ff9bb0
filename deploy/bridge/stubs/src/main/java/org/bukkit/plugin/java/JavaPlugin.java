package org.bukkit.plugin.java;

import java.io.File;
import java.util.List;
import java.util.logging.Logger;
import org.bukkit.Server;
import org.bukkit.command.Command;
import org.bukkit.command.CommandSender;
import org.bukkit.plugin.Plugin;

public abstract class JavaPlugin implements Plugin {
    private Plugin state;
    private File dataFolder;

    /** Not in the real API: it stands for what the plugin class loader does. */
    public final void attach(Plugin loadedState, File folder) {
        state = loadedState;
        dataFolder = folder;
    }

    @Override
    public final Server getServer() {
        return state.getServer();
    }

    @Override
    public Logger getLogger() {
        return state.getLogger();
    }

    @Override
    public final boolean isEnabled() {
        return state.isEnabled();
    }

    public final File getDataFolder() {
        return dataFolder;
    }

    public abstract void onEnable();

    public abstract void onDisable();

    public abstract boolean onCommand(CommandSender sender, Command command, String label, String[] args);

    public abstract List<String> onTabComplete(CommandSender sender, Command command, String label, String[] args);
}
