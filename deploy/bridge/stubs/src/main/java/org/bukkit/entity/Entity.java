package org.bukkit.entity;

import io.papermc.paper.threadedregions.scheduler.EntityScheduler;
import org.bukkit.command.CommandSender;

public interface Entity extends CommandSender {
    EntityScheduler getScheduler();
}
