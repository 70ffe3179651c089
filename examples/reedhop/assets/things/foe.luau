--!strict
-- Hurts the hero, unless the hero comes down on it. Its origin is its underside.

local Foe = { bounce = 3.5 }

type Foe = typeof(Foe) & { entity: Entity }

local function defeat(foe: Entity)
	local remains = world.spawn("things/remains.scene.json", foe:world_position())
	remains.Sprite = foe.Sprite
	remains:add("Flipbook", { sheet = foe.Flipbook.sheet, tag = "dazed" })
	foe:despawn()
	sound.play("sounds/stomp.ogg")
	camera.shake(0.3)
end

function Foe.on_sensor_enter(self: Foe, touch: SensorEnter)
	local hero = touch.other
	local is_above = hero:world_position().y > self.entity:world_position().y + 0.15
	if is_above and hero.Character2d.velocity.y < 3 then
		hero:send("launch", self.bounce, true)
		defeat(self.entity)
	else
		hero:send("hurt")
	end
end

return Foe
