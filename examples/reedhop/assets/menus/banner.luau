--!strict
-- Shows a level's name for a moment.

local Banner = {}

type Banner = { entity: Entity }

function Banner.announce(self: Banner, words: string)
	self.entity.Label.text = words
	timer.sequence(self, {
		{ field = "Style.opacity", from = 0, to = 1, seconds = 0.5 },
		{ seconds = 1.8 },
		{ field = "Style.opacity", to = 0, seconds = 0.7 },
	})
end

return Banner
