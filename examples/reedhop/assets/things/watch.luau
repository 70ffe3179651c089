--!strict
-- Keeps its sprite facing the hero.

local Watch = {}

type Watch = { entity: Entity, hero: Entity }

function Watch.start(self: Watch)
	self.hero = assert(world.find("hero"))
end

function Watch.update(self: Watch)
	self.entity.Sprite.flip_x = self.hero:world_position().x < self.entity:world_position().x
end

return Watch
