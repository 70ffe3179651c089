--!strict
-- What all fighters share.

local Combat = {}

local LEVEL = vector.create(1, 0, 1)

-- The state of its animator, which is also what it is doing.
function Combat.state(fighter: Entity): string
	local playing = animation.playing(fighter)
	return if playing then playing.name else ""
end

-- The level way from one entity to another.
function Combat.between(from: Entity, to: Entity): vector
	return (to:world_position() - from:world_position()) * LEVEL
end

function Combat.ahead(fighter: Entity, metres: number): vector
	return fighter:to_world(vector.create(0, 0, metres))
end

-- The nearest with this tag who still stands, and how far away that is.
function Combat.nearest(to: Entity, tag: string): (Entity?, number)
	local nearest, least = nil :: Entity?, math.huge
	for _, other in world.tagged(tag) do
		local distance = vector.magnitude(Combat.between(to, other))
		if distance < least and Combat.state(other) ~= "Die" then
			nearest, least = other, distance
		end
	end
	return nearest, least
end

function Combat.own_knight(): Entity?
	for _, knight in world.tagged("knight") do
		if knight:is_mine() then
			return knight
		end
	end
	return nil
end

-- Hurts all on a physics layer who touch a circle on the ground. Only the server's blows count.
function Combat.strike(attacker: Entity, layer: string, center: vector, radius: number, damage: number)
	if net.is_server() then
		local victims = physics3d.overlap({ cylinder = { radius = radius, height = 4 } }, center, { layers = { layer } })
		for _, victim in victims do
			victim:send("hurt", damage, attacker)
		end
	end
end

return Combat
