package landfall.minestom;

import java.util.Map;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.damage.DamageType;
import net.minestom.server.event.player.PlayerMoveEvent;
import net.minestom.server.event.player.PlayerTickEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.tag.Tag;

/** Hurts players, which Minestom leaves to its users. The amounts are not the game's: any harm at all fails a test. */
final class Hazards {
    private static final double SAFE_FALL = 3;
    private static final float HARM_PER_TICK = 0.01f;
    private static final Tag<Double> FALLEN = Tag.Double("fallen").defaultValue(0.0);
    private static final Map<String, RegistryKey<DamageType>> HARMFUL = Map.of(
            "minecraft:lava", DamageType.LAVA,
            "minecraft:fire", DamageType.IN_FIRE,
            "minecraft:magma_block", DamageType.HOT_FLOOR,
            "minecraft:cactus", DamageType.CACTUS,
            "minecraft:sweet_berry_bush", DamageType.SWEET_BERRY_BUSH,
            "minecraft:powder_snow", DamageType.FREEZE);

    private Hazards() {
    }

    static void install() {
        MinecraftServer.getGlobalEventHandler()
                .addListener(PlayerMoveEvent.class, Hazards::fall)
                .addListener(PlayerTickEvent.class, event -> touch(event.getPlayer()));
    }

    static void clearFall(Player player) {
        player.removeTag(FALLEN);
    }

    private static void fall(PlayerMoveEvent event) {
        Player player = event.getPlayer();
        double fallen = player.getTag(FALLEN) + Math.max(0, player.getPosition().y() - event.getNewPosition().y());
        boolean swimming = player.getInstance().getBlock(event.getNewPosition()).isLiquid();
        if (event.isOnGround() && !swimming && fallen > SAFE_FALL) {
            player.damage(DamageType.FALL, (float) (fallen - SAFE_FALL));
        }
        player.setTag(FALLEN, event.isOnGround() || swimming ? 0 : fallen);
    }

    private static void touch(Player player) {
        Instance instance = player.getInstance();
        Pos feet = player.getPosition();
        if (instance == null || !instance.isChunkLoaded(feet)) {
            return;
        }
        Block eyes = instance.getBlock(feet.add(0, player.getEyeHeight(), 0));
        if (eyes.isSolid() && eyes.registry().occludes()) {
            player.damage(DamageType.IN_WALL, HARM_PER_TICK);
        }
        for (int level = -1; level <= 1; level++) {
            RegistryKey<DamageType> harm = HARMFUL.get(instance.getBlock(feet.add(0, level, 0)).name());
            if (harm != null) {
                player.damage(harm, HARM_PER_TICK);
            }
        }
    }
}
