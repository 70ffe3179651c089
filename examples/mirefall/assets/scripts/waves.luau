-- Each wave's banner, and the prefabs that rise in it.

return {
	{ title = "The pools stir", foes = { "toad", "toad", "toad", "toad", "toad" } },
	{ title = "Spores on the wind", foes = { "toad", "spitcap", "toad", "crayfish", "toad", "spitcap", "toad" } },
	{
		title = "The mire boils",
		foes = { "crayfish", "toad", "toad", "spitcap", "crayfish", "toad", "spitcap", "toad", "crayfish", "toad" },
	},
	{ title = "The Mire King wakes", foes = { "king" } },
}
