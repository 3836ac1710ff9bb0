package me.ryanhamshire.GriefPrevention;

public class Claim {
}
